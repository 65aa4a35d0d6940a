package dev.kiln.runtime.memory;

import java.util.Arrays;
import java.util.StringJoiner;

/** Where a buffer's elements lie: sizes, strides and an offset, all counted in elements. Immutable. */
public final class Shape {
    public final long[] sizes;
    public final long[] strides;
    public final long offset;
    public final long length;
    public final boolean contiguous;

    private Shape(long[] sizes, long[] strides, long offset) {
        this.sizes = sizes;
        this.strides = strides;
        this.offset = offset;
        long count = 1;
        boolean rowMajor = true;
        for (int d = sizes.length - 1; d >= 0; d--) {
            if (sizes[d] < 0) {
                throw new IllegalArgumentException("a buffer's size cannot be negative: " + Arrays.toString(sizes));
            }
            rowMajor &= sizes[d] == 1 || strides[d] == count;
            count = times(count, sizes[d]);
        }
        length = count;
        contiguous = rowMajor || count == 0;
    }

    public static Shape rowMajor(long... shape) {
        long[] sizes = shape.clone();
        long[] strides = new long[sizes.length];
        long stride = 1;
        for (int d = sizes.length - 1; d >= 0; d--) {
            strides[d] = stride;
            stride = times(stride, sizes[d]);
        }
        return new Shape(sizes, strides, 0);
    }

    /** Creates a layout whose every element lies among the first {@code available}. */
    public static Shape strided(long offset, long[] sizes, long[] strides, long available) {
        if (sizes.length != strides.length) {
            throw new IllegalArgumentException(sizes.length + " sizes need as many strides, not " + strides.length);
        }
        var shape = new Shape(sizes.clone(), strides.clone(), offset);
        long lowest = offset;
        long highest = offset;
        for (int d = 0; d < sizes.length; d++) {
            long reach = times(shape.sizes[d] - 1, shape.strides[d]);
            lowest = plus(lowest, Math.min(reach, 0));
            highest = plus(highest, Math.max(reach, 0));
        }
        if (shape.length == 0 ? offset < 0 || offset > available : lowest < 0 || highest >= available) {
            throw new IllegalArgumentException("the view " + shape + " reaches from element " + lowest + " to "
                    + highest + ", but the buffer has " + available);
        }
        return shape;
    }

    Shape swapped(int one, int other) {
        long[] newSizes = sizes.clone();
        long[] newStrides = strides.clone();
        newSizes[one] = sizes[other];
        newSizes[other] = sizes[one];
        newStrides[one] = strides[other];
        newStrides[other] = strides[one];
        return new Shape(newSizes, newStrides, offset);
    }

    /** Returns whether this is only a run of elements, which takes whatever shape a kernel declares. */
    public boolean isPlain() {
        return sizes.length == 1 && contiguous && offset == 0;
    }

    /** Multiplies, and on overflow gives a number that no bound admits. */
    public static long times(long a, long b) {
        long product = a * b;
        long high = Math.multiplyHigh(a, b);
        return high == product >> 63 ? product : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /** Adds, and on overflow gives a number that no bound admits. */
    public static long plus(long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    public String toString() {
        var text = new StringJoiner("x", "[", "]");
        for (long size : sizes) {
            text.add(Long.toString(size));
        }
        return text + (contiguous && offset == 0 ? "" : " with strides " + Arrays.toString(strides) + " at " + offset);
    }
}
