package dev.kiln.gpu;

/** A {@link View2D} of {@code short}s. */
public final class ShortView2D extends View2D<ShortView> {
    ShortView2D(ShortView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static ShortView2D of(ShortView flat, long rows, long columns) {
        return new ShortView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public short get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, short value) {
        row(row).set(column, value);
    }
}
