package dev.kiln.gpu;

/** A {@link View2D} of {@code float}s. */
public final class FloatView2D extends View2D<FloatView> {
    FloatView2D(FloatView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static FloatView2D of(FloatView flat, long rows, long columns) {
        return new FloatView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public float get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, float value) {
        row(row).set(column, value);
    }
}
