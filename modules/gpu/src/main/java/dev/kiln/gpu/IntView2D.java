package dev.kiln.gpu;

/** A {@link View2D} of {@code int}s. */
public final class IntView2D extends View2D<IntView> {
    IntView2D(IntView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static IntView2D of(IntView flat, long rows, long columns) {
        return new IntView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public int get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, int value) {
        row(row).set(column, value);
    }
}
