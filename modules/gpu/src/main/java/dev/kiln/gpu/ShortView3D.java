package dev.kiln.gpu;

/** A {@link View3D} of {@code short}s. */
public final class ShortView3D extends View3D<ShortView> {
    ShortView3D(ShortView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static ShortView3D of(ShortView flat, long planes, long rows, long columns) {
        return new ShortView3D(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public short get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, short value) {
        row(plane, row).set(column, value);
    }
}
