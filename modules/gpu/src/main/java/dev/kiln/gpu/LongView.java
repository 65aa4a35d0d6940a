package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code long[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class LongView {
    private final MemorySegment memory;

    private LongView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static LongView of(MemorySegment memory) {
        return new LongView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize() / Long.BYTES;
    }

    /** Returns an element. */
    public long get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_LONG, index);
    }

    /** Replaces an element. */
    public void set(long index, long value) {
        memory.setAtIndex(ValueLayout.JAVA_LONG, index, value);
    }
}
