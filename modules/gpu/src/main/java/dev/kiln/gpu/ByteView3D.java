package dev.kiln.gpu;

/** A {@link View3D} of {@code byte}s. */
public final class ByteView3D extends View3D<ByteView> {
    ByteView3D(ByteView flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static ByteView3D of(ByteView flat, long planes, long rows, long columns) {
        return new ByteView3D(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public byte get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, byte value) {
        row(plane, row).set(column, value);
    }
}
