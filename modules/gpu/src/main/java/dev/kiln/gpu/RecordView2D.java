package dev.kiln.gpu;

/** A {@link View2D} of records. */
public final class RecordView2D<T extends Record> extends View2D<RecordView<T>> {
    RecordView2D(RecordView<T> flat, long rows, long columns, long rowStride) {
        super(flat, rows, columns, rowStride);
    }

    /** Views the start of a flat view, row by row. It must have that many elements. */
    public static <T extends Record> RecordView2D<T> of(RecordView<T> flat, long rows, long columns) {
        return new RecordView2D<>(View.holding(flat, 1, rows, columns), rows, columns, columns);
    }

    /** Returns an element. */
    public T get(long row, long column) {
        return row(row).get(column);
    }

    /** Replaces an element. */
    public void set(long row, long column, T value) {
        row(row).set(column, value);
    }
}
