package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code short[]}. */
public final class ShortView extends View {
    ShortView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static ShortView of(MemorySegment memory) {
        return new ShortView(memory, null);
    }

    @Override
    public long length() {
        return length(Short.BYTES);
    }

    /** Returns an element. */
    public short get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_SHORT, index) : (Short) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, short value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_SHORT, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    ShortView slice(long from, long length) {
        return new ShortView(sliceMemory(from, length, Short.BYTES), sliceBacking(from, length));
    }
}
