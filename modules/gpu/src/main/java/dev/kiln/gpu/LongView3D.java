package dev.kiln.gpu;

/** A {@link View3D} of {@code long}s. */
public final class LongView3D extends View3D<LongView> {
    LongView3D(LongView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static LongView3D of(LongView flat, long planes, long rows, long columns) {
        return new LongView3D(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public long get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, long value) {
        row(plane, row).set(column, value);
    }
}
