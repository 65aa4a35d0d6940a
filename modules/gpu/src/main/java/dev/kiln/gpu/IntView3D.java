package dev.kiln.gpu;

/** A {@link View3D} of {@code int}s. */
public final class IntView3D extends View3D<IntView> {
    IntView3D(IntView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static IntView3D of(IntView flat, long planes, long rows, long columns) {
        return new IntView3D(View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public int get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, int value) {
        row(plane, row).set(column, value);
    }
}
