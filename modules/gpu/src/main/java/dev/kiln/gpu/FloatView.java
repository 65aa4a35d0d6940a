package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code float[]}. */
public final class FloatView extends View {
    FloatView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static FloatView of(MemorySegment memory) {
        return new FloatView(memory, null);
    }

    @Override
    public long length() {
        return length(Float.BYTES);
    }

    /** Returns an element. */
    public float get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_FLOAT, index) : (Float) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, float value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_FLOAT, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    FloatView slice(long from, long length) {
        return new FloatView(sliceMemory(from, length, Float.BYTES), sliceBacking(from, length));
    }
}
