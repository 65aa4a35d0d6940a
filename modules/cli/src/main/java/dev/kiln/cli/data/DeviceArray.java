package dev.kiln.cli.data;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.SafeFiles;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/** A buffer argument. It is filled and printed piece by piece, so it may be larger than the Java heap. */
public final class DeviceArray implements AutoCloseable {
    private static final int PIECE = 1 << 16;

    private final Buffer flat;
    private final Dtype dtype;
    private final long[] shape;

    private DeviceArray(Buffer flat, Dtype dtype, long[] shape) {
        this.dtype = dtype;
        this.flat = flat;
        this.shape = shape;
    }

    static DeviceArray upload(Device device, HostArray array) {
        return new DeviceArray(device.upload(array.dtype.type(), array.data), array.dtype, array.shape);
    }

    static DeviceArray generate(Device device, ElementType type, long[] shape, LongUnaryOperator element) {
        Buffer flat = device.allocate(type, Elements.count(shape));
        MemorySegment piece = MemorySegment.ofArray(new long[PIECE]);
        for (long from = 0; from < flat.length(); from += PIECE) {
            long length = Math.min(PIECE, flat.length() - from);
            for (int i = 0; i < length; i++) {
                Elements.set(piece, type, i, element.applyAsLong(from + i));
            }
            flat.slice(from, length).copyFrom(piece.asSlice(0, length * type.size()));
        }
        return new DeviceArray(flat, Dtype.of(type), shape);
    }

    /** Returns the buffer with its shape, for a launch. */
    public Buffer buffer() {
        return shape.length > 1 ? flat.reshape(shape) : flat;
    }

    /** Gives out the elements, one a line, as Java's {@code toString} writes them. */
    public void print(Consumer<CharSequence> out) {
        ElementType type = flat.type();
        MemorySegment piece = MemorySegment.ofArray(new long[PIECE]);
        var text = new StringBuilder();
        for (long from = 0; from < flat.length(); from += PIECE) {
            long length = Math.min(PIECE, flat.length() - from);
            flat.slice(from, length).copyTo(piece.asSlice(0, length * type.size()));
            text.setLength(0);
            for (int i = 0; i < length; i++) {
                dtype.append(text, Elements.get(piece, type, i));
                text.append('\n');
            }
            out.accept(text);
        }
    }

    /** Writes a {@code .npy} file. On failure an existing one stays as it was. */
    public void save(Path file) {
        byte[] header = NpyFormat.header(dtype, shape);
        long size = header.length + flat.byteSize();
        if (size > Integer.MAX_VALUE - 8) {
            throw new KilnException("cannot write " + file + ": --save takes buffers below 2 GiB. Use --print");
        }
        byte[] bytes = Arrays.copyOf(header, (int) size);
        flat.copyTo(MemorySegment.ofArray(bytes).asSlice(header.length));
        SafeFiles.write(file, bytes);
    }

    @Override
    public void close() {
        flat.close();
    }
}
