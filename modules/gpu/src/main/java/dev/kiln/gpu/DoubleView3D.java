package dev.kiln.gpu;

/** A {@link View3D} of {@code double}s. */
public final class DoubleView3D extends View3D<DoubleView> {
    DoubleView3D(DoubleView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static DoubleView3D of(DoubleView flat, long planes, long rows, long columns) {
        return new DoubleView3D(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public double get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, double value) {
        row(plane, row).set(column, value);
    }
}
