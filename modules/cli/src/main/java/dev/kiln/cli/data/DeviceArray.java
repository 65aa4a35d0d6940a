package dev.kiln.cli.data;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.DataLayout;
import dev.kiln.target.ElementType;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.SafeFiles;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A buffer argument. It is filled and printed piece by piece, so it may be larger than the Java heap. */
public final class DeviceArray implements AutoCloseable {
    /** No record is larger. */
    private static final int PIECE_BYTES = 1 << 20;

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
        return fill(
                device, type, shape, (piece, at, index) -> Elements.set(piece, type, at, element.applyAsLong(index)));
    }

    static DeviceArray generate(Device device, ElementType type, long[] shape, Fields fields) {
        return fill(device, type, shape, (piece, at, index) -> fields.write(index, piece.asSlice(at * type.size())));
    }

    /** Writes a buffer's element to its place in a piece. */
    private interface Generator {
        void write(MemorySegment piece, long at, long index);
    }

    private static DeviceArray fill(Device device, ElementType type, long[] shape, Generator generator) {
        Buffer flat = device.allocate(type, Elements.count(shape));
        MemorySegment piece = MemorySegment.ofArray(new long[PIECE_BYTES / Long.BYTES]);
        int most = PIECE_BYTES / type.size();
        for (long from = 0; from < flat.length(); from += most) {
            long length = Math.min(most, flat.length() - from);
            for (int i = 0; i < length; i++) {
                generator.write(piece, i, from + i);
            }
            flat.slice(from, length).copyFrom(piece.asSlice(0, length * type.size()));
        }
        return new DeviceArray(flat, Dtype.of(type), shape);
    }

    /**
     * Returns the buffer with its shape, for a launch. Where that wants records whose fields all have the buffer's type, each
     * row is one.
     */
    public Buffer buffer(@Nullable ElementType wanted) {
        List<ElementType> fields = wanted == null || wanted.layout().isEmpty()
                ? List.of()
                : wanted.layout().get().scalars();
        if (wanted != null
                && shape.length > 1
                && shape[shape.length - 1] == fields.size()
                && Set.copyOf(fields).equals(Set.of(flat.type()))) {
            return flat.as(wanted).reshape(Arrays.copyOf(shape, shape.length - 1));
        }
        return shape.length > 1 ? flat.reshape(shape) : flat;
    }

    public Buffer flat() {
        return flat;
    }

    /** Gives out the elements, one a line, as Java's {@code toString} writes them. */
    public void print(Consumer<CharSequence> out) {
        ElementType type = flat.type();
        DataLayout record = type.layout().orElse(null);
        MemorySegment piece = MemorySegment.ofArray(new long[PIECE_BYTES / Long.BYTES]);
        int most = PIECE_BYTES / type.size();
        var text = new StringBuilder();
        for (long from = 0; from < flat.length(); from += most) {
            long length = Math.min(most, flat.length() - from);
            flat.slice(from, length).copyTo(piece.asSlice(0, length * type.size()));
            text.setLength(0);
            for (int i = 0; i < length; i++) {
                if (record == null) {
                    dtype.append(text, Elements.get(piece, type, i));
                } else {
                    Fields.append(text, record, piece.asSlice((long) i * type.size()));
                }
                text.append('\n');
            }
            out.accept(text);
        }
    }

    /** Writes a {@code .npy} file, in which a record is a row of bytes. On failure an existing one stays as it was. */
    public void save(Path file) {
        long[] rows = Arrays.copyOf(shape, shape.length + 1);
        rows[shape.length] = flat.type().size();
        byte[] header = flat.type().layout().isPresent()
                ? NpyFormat.header(new Dtype('u', ElementType.I8), rows)
                : NpyFormat.header(dtype, shape);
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
