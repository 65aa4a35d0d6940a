package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code byte[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class ByteView {
    private final MemorySegment memory;

    private ByteView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static ByteView of(MemorySegment memory) {
        return new ByteView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize();
    }

    /** Returns an element. */
    public byte get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_BYTE, index);
    }

    /** Replaces an element. */
    public void set(long index, byte value) {
        memory.setAtIndex(ValueLayout.JAVA_BYTE, index, value);
    }
}
