package dev.kiln.tile;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.View;
import dev.kiln.runtime.Buffer;
import dev.kiln.target.ElementType;
import dev.kiln.tile.form.Region;

/** Reads a shaped buffer as a matrix, on the host. */
final class Buffers {
    private Buffers() {}

    static Matrix matrix(Buffer buffer) {
        long[] sizes = inThreeDimensions(buffer, buffer.shape(), 1);
        long[] strides = inThreeDimensions(buffer, buffer.strides(), 0);
        long first = 0;
        for (int d = 0; d < sizes.length; d++) {
            if (sizes[d] > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "each size of a matrix must be below 2^31, and " + buffer + " is larger. Use a view of a part");
            }
            first -= buffer.length() == 0 ? 0 : Math.min((sizes[d] - 1) * strides[d], 0);
        }
        boolean byRows = first == 0 && (strides[2] == 1 || (sizes[2] == 1 && strides[1] != 1));
        boolean byColumns = first == 0 && !byRows && (strides[1] == 1 || sizes[1] == 1);
        int outer = byColumns ? 2 : 1;
        var region = new Region(
                flat(buffer),
                first,
                (int) sizes[0],
                sizes[0] == 0 ? 0 : (int) sizes[outer],
                (int) sizes[3 - outer],
                strides[0],
                strides[outer],
                byRows || byColumns ? null : strides[2],
                0);
        return new Matrix(region, byColumns);
    }

    private static long[] inThreeDimensions(Buffer buffer, long[] numbers, long ofPlanes) {
        if (numbers.length != 2 && numbers.length != 3) {
            throw new IllegalArgumentException(
                    "a matrix has two dimensions, or three for a batch, and " + buffer + " has " + numbers.length
                            + ". Reshape it to (rows, columns), or with all the batch's dimensions in one");
        }
        return numbers.length == 3 ? numbers : new long[] {ofPlanes, numbers[0], numbers[1]};
    }

    private static View flat(Buffer buffer) {
        Buffer span = buffer.span();
        ElementType type = buffer.type();
        if (type == ElementType.F16 || type == ElementType.BF16) {
            return type == ElementType.F16 ? span.records(Half.class) : span.records(BFloat16.class);
        }
        if (type == ElementType.F32 || type == ElementType.I32 || type == ElementType.I8) {
            return type == ElementType.F32 ? span.floats() : type == ElementType.I32 ? span.ints() : span.bytes();
        }
        throw new IllegalArgumentException(
                "a matrix holds f32, f16, bf16, i32 or i8, and " + buffer + " does not. Convert its elements");
    }
}
