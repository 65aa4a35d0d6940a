package dev.kiln.parallel.stage;

import dev.kiln.parallel.kernel.Compact;
import dev.kiln.parallel.kernel.Each;
import dev.kiln.parallel.kernel.Histogram;
import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.kernel.Memory;
import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.parallel.kernel.Reduce;
import dev.kiln.parallel.kernel.Source;
import dev.kiln.parallel.kernel.Tally;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Stream;
import java.lang.foreign.MemorySegment;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The ways to end a pipeline. */
public record Results<T>(Stream stream, Stage<T> stage) {
    /** What every JVM allows. */
    private static final int MOST_ARRAY_ELEMENTS = Integer.MAX_VALUE - 8;

    public T reduce(Monoid<T> monoid) {
        return reduce(monoid, Function.identity());
    }

    private <R> R reduce(Monoid<R> monoid, Function<Source<T>, Source<R>> last) {
        try (var run = new Run(stream)) {
            Buffer result = Memory.allocate(run.scratch, monoid.kind, 1);
            Reduce.queue(stream, run.scratch, last.apply(run.fuse(stage)), monoid, result);
            return Memory.read(stream, monoid.kind, result);
        }
    }

    /** Returns null if there are no elements. */
    public @Nullable T reduce(BinaryOperator<T> operator, boolean commutes) {
        Kind<T> kind = stage.kind();
        Monoid<Tally> monoid = Tally.monoid(kind, operator);
        return reduce(
                        commutes ? monoid.commutative() : monoid,
                        source -> new Source.Mapped<>(source, value -> Tally.of(kind, value, false)))
                .value(kind);
    }

    public void reduceInto(Monoid<T> monoid, Buffer result) {
        reduceInto(monoid, Function.identity(), result);
    }

    private <R> void reduceInto(Monoid<R> monoid, Function<Source<T>, Source<R>> last, Buffer result) {
        requireResult(monoid.kind, result);
        try (var run = new Run(stream)) {
            Reduce.queue(stream, run.scratch, last.apply(run.fuse(stage)), monoid, result);
        }
    }

    public long count() {
        return reduce(Monoid.COUNT, Compact::ones);
    }

    public void countInto(Buffer result) {
        reduceInto(Monoid.COUNT, Compact::ones, result);
    }

    public void forEach(Consumer<T> action) {
        try (var run = new Run(stream)) {
            Each.act(stream, run.fuse(stage), action);
        }
    }

    public Buffer toBuffer() {
        try (var run = new Run(stream)) {
            return run.scratch.keep(run.toScratch(stage));
        }
    }

    public <A> A toArray(IntFunction<A> create, Function<A, MemorySegment> memory) {
        try (var run = new Run(stream)) {
            Buffer elements = stage instanceof Stage.Stored<T> stored
                    ? stored.buffer()
                    : run.write(stage, length -> Memory.allocate(run.scratch, stage.kind(), arrayLength(length)));
            A array = create.apply(arrayLength(elements.length()));
            elements.copyTo(memory.apply(array), stream);
            return array;
        }
    }

    private static int arrayLength(long length) {
        if (length > MOST_ARRAY_ELEMENTS) {
            throw new IllegalArgumentException(
                    "the pipeline has " + length + " elements, which no array holds. Use toBuffer");
        }
        return (int) length;
    }

    public long into(Buffer target) {
        requireTarget(stage.kind(), target);
        try (var run = new Run(stream, target)) {
            if (!stage.hasGaps()) {
                return run.write(stage, length -> start(target, length)).length();
            }
            Source<T> source = run.fuse(stage, true);
            if (source.length() > target.length()) {
                return Compact.counted(stream, run.scratch, stage.kind(), source, length -> start(target, length))
                        .length();
            }
            // Whatever the filter keeps will fit, so it need not be counted first.
            Buffer count = Memory.allocate(run.scratch, Kind.LONG, 1);
            Compact.queue(stream, run.scratch, source, Memory.of(stage.kind(), target), count);
            return Memory.read(stream, Kind.LONG, count);
        }
    }

    public void into(Buffer target, Buffer count) {
        requireResult(Kind.LONG, count);
        requireTarget(stage.kind(), target);
        if (Run.overlap(target, count)) {
            throw new IllegalArgumentException(
                    "the count's buffer is within the target, " + target + ". Pass one that lies apart from it");
        }
        if (!stage.hasGaps()) {
            count.fill(into(target), stream);
            return;
        }
        try (var run = new Run(stream, target, count)) {
            Compact.queue(stream, run.scratch, run.fuse(stage, true), Memory.of(stage.kind(), target), count);
        }
    }

    private static Buffer start(Buffer target, long length) {
        if (length > target.length()) {
            throw new IllegalArgumentException(
                    "the pipeline has " + length + " elements, but its target is " + target + ". Pass a longer buffer");
        }
        return target.slice(0, length);
    }

    public static long[] histogram(Stream stream, Stage<Integer> stage, int bins) {
        if (bins < 0) {
            throw new IllegalArgumentException("a histogram cannot have " + bins + " bins. Pass 0 or more");
        }
        try (Buffer counts = stream.device().allocate(Kind.LONG.type(), bins)) {
            histogramInto(stream, stage, counts);
            long[] result = new long[bins];
            counts.copyTo(MemorySegment.ofArray(result), stream);
            return result;
        }
    }

    public static void histogramInto(Stream stream, Stage<Integer> stage, Buffer counts) {
        new Results<>(stream, stage).requireTarget(Kind.LONG, counts);
        try (var run = new Run(stream, counts)) {
            Histogram.queue(stream, run.fuse(stage, true), counts);
        }
    }

    public void requireResult(Kind<?> kind, Buffer result) {
        requireTarget(kind, result);
        if (result.length() != 1) {
            throw new IllegalArgumentException(
                    "the result is one number, but its buffer is " + result + ". Pass a slice of one element");
        }
    }

    private void requireTarget(Kind<?> kind, Buffer target) {
        requireDevice(stream, target.device(), "the target");
        if (!target.type().equals(kind.type())) {
            throw new IllegalArgumentException(
                    "the result is " + kind.type() + ", but its buffer is " + target + ". Pass one of that type");
        }
    }

    public static void requireDevice(Stream stream, Device other, String subject) {
        if (!other.equals(stream.device())) {
            throw new IllegalArgumentException(subject + " belongs to another Device object than the pipeline: " + other
                    + ", and not " + stream.device() + ". Use one device; copyFrom moves a buffer's elements to it");
        }
    }
}
