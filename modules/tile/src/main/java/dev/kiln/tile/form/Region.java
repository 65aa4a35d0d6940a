package dev.kiln.tile.form;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.ByteView;
import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.View;
import dev.kiln.gpu.forms.TileIntrinsics;
import org.jspecify.annotations.Nullable;

/**
 * One plane of a matrix in device memory. What lies beyond its edges reads as zeros, and is not written. The host may pass
 * one, so whatever the code depends on is a class or a null, and no number.
 *
 * @param first the index in the view of the first plane's first element
 * @param columnStride null if the columns are adjacent, and the first element is the view's
 */
public record Region(
        View view,
        long first,
        int planes,
        int rows,
        int columns,
        long planeStride,
        long rowStride,
        @Nullable Long columnStride,
        int plane) {
    /** The bytes that move at once. */
    public static final int CHUNK = 16;

    public Element element() {
        if (view instanceof RecordView<?>) {
            boolean half = TileIntrinsics.holds(view, Half.class);
            Shapes.require(
                    half || TileIntrinsics.holds(view, BFloat16.class),
                    "a matrix of records holds Half or BFloat16. Use a view of one of those");
            return half ? Element.F16 : Element.BF16;
        }
        Shapes.require(
                view instanceof FloatView || view instanceof IntView || view instanceof ByteView,
                "a matrix holds f32, f16, bf16, i32 or i8. Use a view of one of those");
        return view instanceof FloatView ? Element.F32 : view instanceof IntView ? Element.I32 : Element.I8;
    }

    public boolean isDense() {
        return columnStride == null;
    }

    public Region inPlane(int index) {
        return new Region(view, first, planes, rows, columns, planeStride, rowStride, columnStride, index);
    }

    /** Returns the transpose, whose columns are not adjacent. */
    public Region swapped() {
        long adjacent = columnStride == null ? 1 : columnStride;
        return new Region(view, first, planes, columns, rows, planeStride, adjacent, rowStride, plane);
    }

    public long index(int row, int column) {
        long start = plane * planeStride + row * rowStride;
        return columnStride == null ? start + column : first + start + column * columnStride;
    }

    public boolean has(int row, int column) {
        return row >= 0 && row < rows && column >= 0 && column < columns;
    }

    /** Returns whether all of a tile lies within it. */
    public boolean has(int row, int column, int tileRows, int tileColumns) {
        return row >= 0 && row <= rows - tileRows && column >= 0 && column <= columns - tileColumns;
    }

    /** Returns an element's bits, with zeros above them. */
    int get(int row, int column) {
        if (!has(row, column)) {
            return 0;
        }
        long at = index(row, column);
        if (view instanceof RecordView<?> records) {
            Record value = records.get(at);
            return (value instanceof Half half ? half.bits() : ((BFloat16) value).bits()) & 0xffff;
        }
        if (view instanceof FloatView floats) {
            return Float.floatToRawIntBits(floats.get(at));
        }
        return view instanceof IntView ints ? ints.get(at) : ((ByteView) view).get(at) & 0xff;
    }

    @SuppressWarnings("unchecked") // The element is the view's.
    void set(int row, int column, int bits) {
        if (!has(row, column)) {
            return;
        }
        long at = index(row, column);
        if (element() == Element.F16) {
            ((RecordView<Half>) view).set(at, new Half((short) bits));
        } else if (element() == Element.BF16) {
            ((RecordView<BFloat16>) view).set(at, new BFloat16((short) bits));
        } else if (view instanceof FloatView floats) {
            floats.set(at, Float.intBitsToFloat(bits));
        } else if (view instanceof IntView ints) {
            ints.set(at, bits);
        } else {
            ((ByteView) view).set(at, (byte) bits);
        }
    }

    /** Copies a chunk of a row to four words of shared memory. */
    void read(int row, int column, int[] words, int at) {
        int perWord = element().perWord();
        if (isDense() && has(row, column, 1, 4 * perWord)) {
            Gpu.copy128(view, index(row, column), words, at);
            return;
        }
        for (int w = 0; w < 4; w++) {
            Gpu.unroll(1);
            int word = 0;
            for (int e = 0; e < perWord; e++) {
                word |= get(row, column + w * perWord + e) << (Integer.SIZE / perWord * e);
            }
            words[at + w] = word;
        }
    }

    /** Copies four words of shared memory to a chunk of a row. */
    void write(int row, int column, int[] words, int at) {
        int perWord = element().perWord();
        if (isDense() && has(row, column, 1, 4 * perWord)) {
            Gpu.copy128(words, at, view, index(row, column));
            return;
        }
        for (int e = 0; e < 4 * perWord; e++) {
            Gpu.unroll(1);
            set(row, column + e, words[at + e / perWord] >> (Integer.SIZE / perWord * (e % perWord)));
        }
    }
}
