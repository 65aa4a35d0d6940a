package dev.kiln.target;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An MLIR memref type: element type, shape and strided layout. Offset and strides count elements. Immutable. */
public final class MemRefType {
    /** A size, stride or offset that is known only at launch: MLIR's {@code ?}. */
    public static final long DYNAMIC = Long.MIN_VALUE;

    private static final int MAX_RANK = 64;

    private final ElementType elementType;
    private final long[] shape;
    private final long[] strides;
    private final long offset;
    private final boolean identity;

    private MemRefType(ElementType elementType, long[] shape, long[] strides, long offset, boolean identity) {
        this.elementType = elementType;
        this.shape = shape;
        this.strides = strides;
        this.offset = offset;
        this.identity = identity;
    }

    /** Creates a type with the identity layout: row-major, contiguous, at offset 0. */
    public static MemRefType of(ElementType elementType, long... shape) {
        if (shape.length > MAX_RANK) {
            throw new IllegalArgumentException("a memref has at most " + MAX_RANK + " dimensions");
        }
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int d = shape.length - 1; d >= 0; d--) {
            strides[d] = stride;
            if (shape[d] == DYNAMIC) {
                stride = DYNAMIC;
            } else if (shape[d] < 0 || (stride > 0 && shape[d] > (Long.MAX_VALUE >> 4) / stride)) {
                throw new IllegalArgumentException("a memref's size " + shape[d] + " is negative or too large");
            } else if (stride != DYNAMIC) {
                stride *= shape[d];
            }
        }
        return new MemRefType(elementType, shape.clone(), strides, 0, true);
    }

    /** Returns this type with the layout {@code strided<[strides], offset: offset>}. */
    public MemRefType withLayout(long offset, long... strides) {
        if (strides.length != shape.length) {
            throw new IllegalArgumentException(
                    "a memref of rank " + shape.length + " needs as many strides, not " + strides.length);
        }
        return new MemRefType(elementType, shape, strides.clone(), offset, false);
    }

    /** Returns the element type. */
    public ElementType elementType() {
        return elementType;
    }

    /** Returns the number of dimensions. */
    public int rank() {
        return shape.length;
    }

    /** Returns a dimension's size, or {@link #DYNAMIC}. */
    public long size(int dimension) {
        return shape[dimension];
    }

    /** Returns a dimension's stride, or {@link #DYNAMIC}. */
    public long stride(int dimension) {
        return strides[dimension];
    }

    /** Returns the offset, or {@link #DYNAMIC}. */
    public long offset() {
        return offset;
    }

    /** Returns whether no layout was written, so that the data must be row-major and contiguous. */
    public boolean hasIdentityLayout() {
        return identity;
    }

    /** Returns whether every size and stride, and the offset, are known, so that one pointer is enough. */
    public boolean isStatic() {
        for (int d = 0; d < shape.length; d++) {
            if (shape[d] == DYNAMIC || strides[d] == DYNAMIC) {
                return false;
            }
        }
        return offset != DYNAMIC;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MemRefType that
                && elementType == that.elementType
                && Arrays.equals(shape, that.shape)
                && Arrays.equals(strides, that.strides)
                && offset == that.offset
                && identity == that.identity;
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(shape) * 31 + Arrays.hashCode(strides);
    }

    /** Returns the type as MLIR writes it. */
    @Override
    public String toString() {
        var text = new StringBuilder("memref<");
        var layout = new StringJoiner(", ", ", strided<[", offset == 0 ? "]>" : "], offset: " + show(offset) + ">");
        for (int d = 0; d < shape.length; d++) {
            text.append(show(shape[d])).append('x');
            layout.add(show(strides[d]));
        }
        return text.append(elementType)
                .append(identity ? "" : layout)
                .append('>')
                .toString();
    }

    private static String show(long value) {
        return value == DYNAMIC ? "?" : Long.toString(value);
    }
}
