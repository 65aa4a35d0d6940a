package dev.kiln.runtime.memory;

import dev.kiln.gpu.View2D;
import dev.kiln.gpu.View3D;
import dev.kiln.gpu.internal.Backing;
import dev.kiln.gpu.internal.ViewAccess;
import dev.kiln.runtime.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Function;

/** A contiguous buffer, as what stands behind one of the views that kernels use. */
public final class BufferBacking implements Backing {
    public final BufferView view;

    /** A primitive's class or a record's. */
    public final Class<?> element;

    /** Gives the buffer of some of the elements, through which they are copied. */
    private final Function<BufferView, Buffer> buffers;

    private BufferBacking(BufferView view, Class<?> element, Function<BufferView, Buffer> buffers) {
        this.view = view;
        this.element = element;
        this.buffers = buffers;
    }

    /** Returns a view of a buffer of that element. One of rank 1 takes contiguous elements of any shape. */
    public static Object view(BufferView buffer, Class<?> element, int rank, Function<BufferView, Buffer> buffers) {
        BufferView flat = rank == 1 ? buffer.slice(0, buffer.shape.length) : spanOfRows(buffer, rank);
        Shape shape = (rank == 1 ? flat : buffer).shape;
        long[] strides = shape.length == 0 ? new long[rank] : shape.strides;
        return ViewAccess.get().create(element, new BufferBacking(flat, element, buffers), shape.sizes, strides);
    }

    private static BufferView spanOfRows(BufferView buffer, int rank) {
        Shape shape = buffer.shape;
        if (shape.sizes.length != rank) {
            throw new IllegalArgumentException(buffer + " does not have " + rank + " dimensions. Use reshape");
        }
        for (int d = 0; d < rank && shape.length > 0; d++) {
            if (shape.sizes[d] > 1 && (d == rank - 1 ? shape.strides[d] != 1 : shape.strides[d] < 0)) {
                throw new IllegalArgumentException(
                        "there is no view of " + buffer
                                + ": the last stride must be 1, and no other negative. Swap or mirror the indices in the kernel");
            }
        }
        return buffer.span();
    }

    /**
     * Returns the buffer behind a view of any rank, in the view's shape. For a flat view it allocates nothing.
     *
     * @throws IllegalArgumentException if the view is of host memory
     */
    public static BufferView behind(Object view) {
        ViewAccess access = ViewAccess.get();
        if (!(access.backing(view) instanceof BufferBacking backing)) {
            throw new IllegalArgumentException(
                    "a kernel cannot use a " + view.getClass().getSimpleName()
                            + " of host memory. Upload the elements, and pass the buffer or a view that the buffer gives");
        }
        if (view instanceof View2D<?> two) {
            return backing.view.strided(0, new long[] {two.rows(), two.columns()}, access.strides(view));
        }
        if (view instanceof View3D<?> three) {
            long[] sizes = {three.planes(), three.rows(), three.columns()};
            return backing.view.strided(0, sizes, access.strides(view));
        }
        return backing.view;
    }

    @Override
    public Class<?> element() {
        return element;
    }

    @Override
    public long length() {
        return view.shape.length;
    }

    @Override
    public Object get(long index) {
        int size = view.type.size();
        MemorySegment bytes = Bytes.onHeap(size);
        one(index).copyTo(bytes);
        return element.isPrimitive()
                ? Scalars.box(element, Bytes.get(bytes, 0, size))
                : RecordLayout.of(element).read(bytes, 0);
    }

    @Override
    public void set(long index, Object value) {
        int size = view.type.size();
        MemorySegment bytes = Bytes.onHeap(size);
        if (element.isPrimitive()) {
            Bytes.put(bytes, 0, size, Scalars.bitsOf(value));
        } else {
            RecordLayout.of(element).write(element.cast(value), bytes, 0);
        }
        one(index).copyFrom(bytes);
    }

    private Buffer one(long index) {
        return buffers.apply(view.slice(Objects.checkIndex(index, length()), 1));
    }

    @Override
    public Backing slice(long from, long length) {
        return new BufferBacking(view.slice(from, length), element, buffers);
    }
}
