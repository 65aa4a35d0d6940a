package dev.kiln.gpu;

/** A {@link View3D} of {@code float}s. */
public final class FloatView3D extends View3D<FloatView> {
    FloatView3D(FloatView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static FloatView3D of(FloatView flat, long planes, long rows, long columns) {
        return new FloatView3D(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public float get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, float value) {
        row(plane, row).set(column, value);
    }
}
