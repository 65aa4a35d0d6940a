package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code double[]}. */
public final class DoubleView extends View {
    DoubleView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static DoubleView of(MemorySegment memory) {
        return new DoubleView(memory, null);
    }

    @Override
    public long length() {
        return length(Double.BYTES);
    }

    /** Returns an element. */
    public double get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_DOUBLE, index) : (Double) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, double value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_DOUBLE, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    DoubleView slice(long from, long length) {
        return new DoubleView(sliceMemory(from, length, Double.BYTES), sliceBacking(from, length));
    }
}
