package dev.kiln.gpu;

/**
 * Planes of rows, each row a {@link View}. All three indices are checked. As a kernel's parameter it takes a buffer of
 * three dimensions, whose planes and rows may lie apart. Like a {@link View} it owns no memory, and threads may share it as they
 * would an array.
 */
public abstract sealed class View3D<V extends View>
        permits ByteView3D, ShortView3D, IntView3D, LongView3D, FloatView3D, DoubleView3D, RecordView3D {
    final V flat;
    private final long planes;
    private final long rows;
    private final long columns;
    final long planeStride;
    final long rowStride;

    View3D(V flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        this.flat = flat;
        this.planes = planes;
        this.rows = rows;
        this.columns = columns;
        this.planeStride = planeStride;
        this.rowStride = rowStride;
    }

    /** Returns the number of planes. */
    public final long planes() {
        return planes;
    }

    /** Returns the number of rows in a plane. */
    public final long rows() {
        return rows;
    }

    /** Returns the length of a row. */
    public final long columns() {
        return columns;
    }

    /** Returns a view of one row. */
    @SuppressWarnings("unchecked") // A slice has its view's class.
    public final V row(long plane, long row) {
        long start = View.checkIndex(plane, planes) * planeStride + View.checkIndex(row, rows) * rowStride;
        return (V) flat.slice(start, columns);
    }
}
