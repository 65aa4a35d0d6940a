package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code short[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class ShortView {
    private final MemorySegment memory;

    private ShortView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static ShortView of(MemorySegment memory) {
        return new ShortView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize() / Short.BYTES;
    }

    /** Returns an element. */
    public short get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_SHORT, index);
    }

    /** Replaces an element. */
    public void set(long index, short value) {
        memory.setAtIndex(ValueLayout.JAVA_SHORT, index, value);
    }
}
