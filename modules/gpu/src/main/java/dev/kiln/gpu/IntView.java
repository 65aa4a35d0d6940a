package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code int[]}. */
public final class IntView extends View {
    IntView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static IntView of(MemorySegment memory) {
        return new IntView(memory, null);
    }

    @Override
    public long length() {
        return length(Integer.BYTES);
    }

    /** Returns an element. */
    public int get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_INT, index) : (Integer) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, int value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_INT, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    IntView slice(long from, long length) {
        return new IntView(sliceMemory(from, length, Integer.BYTES), sliceBacking(from, length));
    }
}
