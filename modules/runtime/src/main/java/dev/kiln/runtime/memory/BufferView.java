package dev.kiln.runtime.memory;

import dev.kiln.runtime.order.Resource;
import dev.kiln.target.ElementType;
import java.util.Objects;

/** The elements that one buffer stands for: a type and a shape, at an address in a resource. Safe for many threads. */
public final class BufferView {
    public final Resource resource;
    public final ElementType type;
    public final Shape shape;

    private final long base;

    /** The user's object that owns the memory. It must stay reachable, so that no cleaner frees that under a view. */
    private final Object owner;

    private volatile boolean closed;

    public BufferView(Resource resource, Object owner, ElementType type, long base, Shape shape) {
        this.resource = resource;
        this.owner = owner;
        this.type = type;
        this.base = base;
        this.shape = shape;
    }

    public long byteSize() {
        return Shape.times(shape.length, type.size());
    }

    public long firstAddress() {
        return base + shape.offset * type.size();
    }

    public BufferView slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, shape.length);
        return view(type, from, Shape.rowMajor(length));
    }

    public BufferView reshape(long[] sizes) {
        Shape wanted = Shape.rowMajor(sizes);
        if (wanted.length != shape.length) {
            throw new IllegalArgumentException("cannot reshape " + this + " to " + wanted + ": the lengths differ");
        }
        return view(type, 0, wanted);
    }

    public BufferView strided(long offset, long[] sizes, long[] strides) {
        return view(type, 0, Shape.strided(offset, sizes, strides, shape.length));
    }

    public BufferView as(ElementType other) {
        if (firstAddress() % other.alignment() != 0) {
            throw new IllegalArgumentException(
                    this + " does not start at an address that " + other + " can have, which is a multiple of "
                            + other.alignment() + " bytes. Slice it at such an address, or copy it");
        }
        return view(other, 0, Shape.rowMajor(Scalars.elementsIn(byteSize(), other)));
    }

    /** Returns the elements from the lowest to the highest, with whatever lies between them. */
    public BufferView span() {
        checkOpen();
        long lowest = 0;
        long length = Math.min(shape.length, 1);
        for (int d = 0; d < shape.sizes.length && shape.length > 0; d++) {
            long reach = (shape.sizes[d] - 1) * shape.strides[d];
            lowest += Math.min(reach, 0);
            length += Math.abs(reach);
        }
        return new BufferView(resource, owner, type, firstAddress() + lowest * type.size(), Shape.rowMajor(length));
    }

    public BufferView transposed() {
        int last = shape.sizes.length - 1;
        if (last < 1) {
            throw new IllegalArgumentException(this + " has no two dimensions to swap. Use reshape");
        }
        checkOpen();
        return new BufferView(resource, owner, type, base, shape.swapped(last - 1, last));
    }

    private BufferView view(ElementType viewType, long from, Shape viewShape) {
        checkContiguous();
        return new BufferView(resource, owner, viewType, firstAddress() + from * type.size(), viewShape);
    }

    /** Closes this view alone. */
    public void close() {
        closed = true;
    }

    /** Returns a view of the same elements that closing this one does not close. */
    public BufferView duplicate() {
        return new BufferView(resource, owner, type, base, shape);
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        resource.checkOpen();
        if (closed) {
            throw new IllegalStateException("the buffer is closed");
        }
    }

    void checkContiguous() {
        checkOpen();
        if (!shape.contiguous) {
            throw new IllegalArgumentException(this + " is not contiguous. Use the buffer that it is a view of");
        }
    }

    @Override
    public String toString() {
        return type.toString() + shape;
    }
}
