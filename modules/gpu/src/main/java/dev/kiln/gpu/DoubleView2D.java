package dev.kiln.gpu;

/** A {@link View2D} of {@code double}s. */
public final class DoubleView2D extends View2D<DoubleView> {
    DoubleView2D(DoubleView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static DoubleView2D of(DoubleView flat, long rows, long columns) {
        return new DoubleView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public double get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, double value) {
        row(row).set(column, value);
    }
}
