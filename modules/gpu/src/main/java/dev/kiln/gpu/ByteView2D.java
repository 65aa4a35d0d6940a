package dev.kiln.gpu;

/** A {@link View2D} of {@code byte}s. */
public final class ByteView2D extends View2D<ByteView> {
    ByteView2D(ByteView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static ByteView2D of(ByteView flat, long rows, long columns) {
        return new ByteView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public byte get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, byte value) {
        row(row).set(column, value);
    }
}
