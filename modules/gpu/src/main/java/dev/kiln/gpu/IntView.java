package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code int[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class IntView {
    private final MemorySegment memory;

    private IntView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static IntView of(MemorySegment memory) {
        return new IntView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize() / Integer.BYTES;
    }

    /** Returns an element. */
    public int get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_INT, index);
    }

    /** Replaces an element. */
    public void set(long index, int value) {
        memory.setAtIndex(ValueLayout.JAVA_INT, index, value);
    }
}
