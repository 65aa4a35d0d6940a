package dev.kiln.gpu;

/** A {@link View2D} of {@code long}s. */
public final class LongView2D extends View2D<LongView> {
    LongView2D(LongView flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static LongView2D of(LongView flat, long rows, long columns) {
        return new LongView2D(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public long get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, long value) {
        row(row).set(column, value);
    }
}
