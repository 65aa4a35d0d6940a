package dev.kiln.runtime.launch;

import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.target.MemRefType;
import org.jspecify.annotations.Nullable;

/**
 * Fits a buffer to a memref parameter. A plain buffer is memory that takes the parameter's own shape and layout; a view
 * brings its own, which must agree with every static part.
 */
final class MemRefs {
    private static final long DYNAMIC = MemRefType.DYNAMIC;
    private static final int WORD = Long.BYTES;

    private MemRefs() {}

    /** Returns what is wrong, or null if the buffer fits. */
    static @Nullable String check(MemRefType type, Shape shape) {
        return shape.isPlain() ? checkPlain(type, shape) : checkView(type, shape);
    }

    private static @Nullable String checkPlain(MemRefType type, Shape shape) {
        long lowest = offset(type, shape);
        long highest = lowest;
        for (int d = 0; d < type.rank(); d++) {
            if (type.size(d) == DYNAMIC && (type.rank() > 1 || stride(type, shape, d) <= 0)) {
                return "a plain buffer does not tell its sizes. Pass buffer.reshape(...) or buffer.strided(...)";
            }
        }
        for (int d = 0; d < type.rank(); d++) {
            if (size(type, shape, d) == 0) {
                return null;
            }
            long reach = Shape.times(size(type, shape, d) - 1, stride(type, shape, d));
            lowest = Shape.plus(lowest, Math.min(reach, 0));
            highest = Shape.plus(highest, Math.max(reach, 0));
        }
        if (lowest < 0) {
            return "the layout reaches before the buffer's start. Pass buffer.strided(...)";
        }
        return highest < shape.length
                ? null
                : "the buffer is too small: it needs " + Shape.plus(highest, 1) + " elements";
    }

    private static @Nullable String checkView(MemRefType type, Shape shape) {
        if (shape.sizes.length != type.rank()) {
            return "the rank must be " + type.rank() + ". Use buffer.reshape(...)";
        }
        for (int d = 0; d < type.rank(); d++) {
            if (type.size(d) != DYNAMIC && type.size(d) != shape.sizes[d]) {
                return "dimension " + d + " must have size " + type.size(d);
            }
            boolean matters = shape.sizes[d] > 1 && shape.length > 0;
            if (matters && type.stride(d) != DYNAMIC && type.stride(d) != shape.strides[d]) {
                return "dimension " + d + " must have stride " + type.stride(d);
            }
        }
        if (type.hasIdentityLayout() && !shape.contiguous) {
            return "the elements must be contiguous and row-major";
        }
        boolean offsetAgrees = type.offset() == DYNAMIC || type.offset() == 0 || type.offset() == shape.offset;
        return offsetAgrees ? null : "the offset must be " + type.offset();
    }

    /** Writes the descriptor, or for a bare memref only its aligned pointer, of a buffer that fits. */
    static void write(MemRefType type, BufferView buffer, boolean bare, byte[] out, int at) {
        Shape shape = buffer.shape;
        long offset = offset(type, shape);
        // The kernel adds the offset, so a view's offset that the type does not have moves into the pointer.
        long aligned = buffer.firstAddress() - (shape.isPlain() ? 0 : offset * buffer.type.size());
        Bytes.put(out, at, WORD, aligned);
        if (bare) {
            return;
        }
        Bytes.put(out, at + WORD, WORD, aligned);
        Bytes.put(out, at + 2 * WORD, WORD, offset);
        for (int d = 0; d < type.rank(); d++) {
            Bytes.put(out, at + (3 + d) * WORD, WORD, size(type, shape, d));
            Bytes.put(out, at + (3 + type.rank() + d) * WORD, WORD, stride(type, shape, d));
        }
    }

    private static long offset(MemRefType type, Shape shape) {
        return type.offset() == DYNAMIC ? shape.offset : type.offset();
    }

    private static long size(MemRefType type, Shape shape, int d) {
        if (type.size(d) != DYNAMIC) {
            return type.size(d);
        }
        return shape.isPlain()
                ? Math.ceilDiv(Math.max(0, shape.length - offset(type, shape)), stride(type, shape, d))
                : shape.sizes[d];
    }

    private static long stride(MemRefType type, Shape shape, int d) {
        if (type.stride(d) != DYNAMIC) {
            return type.stride(d);
        }
        if (!shape.isPlain()) {
            return shape.strides[d];
        }
        return d == type.rank() - 1 ? 1 : Shape.times(size(type, shape, d + 1), stride(type, shape, d + 1));
    }
}
