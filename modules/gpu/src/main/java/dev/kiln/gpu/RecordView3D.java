package dev.kiln.gpu;

/** A {@link View3D} of records. */
public final class RecordView3D<T extends Record> extends View3D<RecordView<T>> {
    RecordView3D(RecordView<T> flat, long planes, long rows, long columns, long planeStride, long rowStride) {
        super(flat, planes, rows, columns, planeStride, rowStride);
    }

    /** Views the start of a flat view, plane by plane and row by row. It must have that many elements. */
    public static <T extends Record> RecordView3D<T> of(RecordView<T> flat, long planes, long rows, long columns) {
        return new RecordView3D<>(
                View.holding(flat, planes, rows, columns), planes, rows, columns, rows * columns, columns);
    }

    /** Returns an element. */
    public T get(long plane, long row, long column) {
        return row(plane, row).get(column);
    }

    /** Replaces an element. */
    public void set(long plane, long row, long column, T value) {
        row(plane, row).set(column, value);
    }
}
