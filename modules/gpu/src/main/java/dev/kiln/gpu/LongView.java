package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code long[]}. */
public final class LongView extends View {
    LongView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static LongView of(MemorySegment memory) {
        return new LongView(memory, null);
    }

    @Override
    public long length() {
        return length(Long.BYTES);
    }

    /** Returns an element. */
    public long get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_LONG, index) : (Long) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, long value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_LONG, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    LongView slice(long from, long length) {
        return new LongView(sliceMemory(from, length, Long.BYTES), sliceBacking(from, length));
    }
}
