package dev.kiln.gpu;

/**
 * Rows of equal length, each a {@link View}. Both indices are checked. As a kernel's parameter it takes a buffer of two
 * dimensions, whose rows may lie apart. Like a {@link View} it owns no memory, and threads may share it as they
 * would an array.
 */
public abstract sealed class View2D<V extends View>
        permits ByteView2D, ShortView2D, IntView2D, LongView2D, FloatView2D, DoubleView2D, RecordView2D {
    final V flat;
    private final long rows;
    private final long columns;
    final long rowStride;

    View2D(V flat, long rows, long columns, long rowStride) {
        this.flat = flat;
        this.rows = rows;
        this.columns = columns;
        this.rowStride = rowStride;
    }

    /** Returns the number of rows. */
    public final long rows() {
        return rows;
    }

    /** Returns the length of a row. */
    public final long columns() {
        return columns;
    }

    /** Returns a view of one row. */
    @SuppressWarnings("unchecked") // A slice has its view's class.
    public final V row(long row) {
        return (V) flat.slice(View.checkIndex(row, rows) * rowStride, columns);
    }
}
