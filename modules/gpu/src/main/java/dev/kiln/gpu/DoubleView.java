package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code double[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class DoubleView {
    private final MemorySegment memory;

    private DoubleView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static DoubleView of(MemorySegment memory) {
        return new DoubleView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize() / Double.BYTES;
    }

    /** Returns an element. */
    public double get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_DOUBLE, index);
    }

    /** Replaces an element. */
    public void set(long index, double value) {
        memory.setAtIndex(ValueLayout.JAVA_DOUBLE, index, value);
    }
}
