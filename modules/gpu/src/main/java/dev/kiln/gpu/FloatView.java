package dev.kiln.gpu;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A kernel parameter like {@code float[]}, but indexed by {@code long}, for more than 2^31 elements. A launch passes a
 * buffer for it. A view owns no memory, and threads may share it as they would an array.
 */
public final class FloatView {
    private final MemorySegment memory;

    private FloatView(MemorySegment memory) {
        this.memory = memory;
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static FloatView of(MemorySegment memory) {
        return new FloatView(memory);
    }

    /** Returns the number of elements. */
    public long length() {
        return memory.byteSize() / Float.BYTES;
    }

    /** Returns an element. */
    public float get(long index) {
        return memory.getAtIndex(ValueLayout.JAVA_FLOAT, index);
    }

    /** Replaces an element. */
    public void set(long index, float value) {
        memory.setAtIndex(ValueLayout.JAVA_FLOAT, index, value);
    }
}
