package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Elements that are indexed by {@code long}, so there may be more than 2^31. A view owns no memory, and threads may share
 * it as they would an array.
 *
 * <p>As a kernel's parameter it takes a buffer. A buffer also gives views of itself, which a kernel can capture or find in
 * a record. On the host each {@code get} or {@code set} of such a view is a copy of one element, which waits for the device.
 * Once the buffer is closed, those and a launch with the view throw {@link IllegalStateException}.
 */
public abstract sealed class View permits ByteView, ShortView, IntView, LongView, FloatView, DoubleView, RecordView {
    final MemorySegment memory;

    /** Null if the elements are in {@link #memory}. */
    final @Nullable Backing backing;

    View(MemorySegment memory, @Nullable Backing backing) {
        this.memory = memory;
        this.backing = backing;
    }

    /** Returns the number of elements. */
    public abstract long length();

    /** In a kernel this checks nothing. */
    abstract View slice(long from, long length);

    final long length(int elementBytes) {
        return backing == null ? memory.byteSize() / elementBytes : backing.length();
    }

    final MemorySegment sliceMemory(long from, long length, int elementBytes) {
        return backing == null ? memory.asSlice(from * elementBytes, length * elementBytes) : memory;
    }

    final @Nullable Backing sliceBacking(long from, long length) {
        return backing == null ? null : backing.slice(from, length);
    }

    /** In a kernel this is an array's check, and is left out with those. */
    static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return index;
    }

    /** Returns a view, once it is known to have room for a shape. */
    static <V extends View> V holding(V flat, long planes, long rows, long columns) {
        long plane = rows * columns;
        long all = planes * plane;
        boolean overflows = (Math.multiplyHigh(rows, columns) | Math.multiplyHigh(planes, plane)) != 0;
        if ((planes | rows | columns | plane | all) < 0 || overflows || all > flat.length()) {
            throw new IllegalArgumentException("a size of the shape is negative, or the flat view is too short for it");
        }
        return flat;
    }
}
