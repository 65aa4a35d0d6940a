package dev.kiln.parallel;

import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;

/**
 * Where a {@link Pipeline} starts: at the elements of a contiguous buffer, or at a range of indices. Any thread may call
 * these. A buffer stays the caller's, and is not read until a result is asked for.
 *
 * {@snippet :
 * long total = Parallel.ints(x).filter(v -> v > limit).mapToLong(v -> 3L * v).sum();
 * }
 */
public final class Parallel {
    private Parallel() {}

    /** Returns the elements of a buffer of {@code i32}. */
    public static IntPipeline ints(Buffer buffer) {
        return new IntPipeline(buffer.device().stream(), Stage.of(Kind.INT, buffer));
    }

    /** Returns the elements of a buffer of {@code i64}. */
    public static LongPipeline longs(Buffer buffer) {
        return new LongPipeline(buffer.device().stream(), Stage.of(Kind.LONG, buffer));
    }

    /** Returns the elements of a buffer of {@code f32}. */
    public static FloatPipeline floats(Buffer buffer) {
        return new FloatPipeline(buffer.device().stream(), Stage.of(Kind.FLOAT, buffer));
    }

    /** Returns the elements of a buffer of {@code f64}. */
    public static DoublePipeline doubles(Buffer buffer) {
        return new DoublePipeline(buffer.device().stream(), Stage.of(Kind.DOUBLE, buffer));
    }

    /** Returns the numbers from 0 to {@code end - 1}, which take no memory. */
    public static LongPipeline range(Device device, long end) {
        return range(device, 0, end);
    }

    /** Returns the numbers from {@code start} to {@code end - 1}: none if the end is not after the start. */
    public static LongPipeline range(Device device, long start, long end) {
        return new LongPipeline(device.stream(), Stage.range(start, end));
    }
}
