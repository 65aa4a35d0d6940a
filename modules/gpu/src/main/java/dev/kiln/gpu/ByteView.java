package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A {@link View} that is like {@code byte[]}. */
public final class ByteView extends View {
    ByteView(MemorySegment memory, @Nullable Backing backing) {
        super(memory, backing);
    }

    /** Views host memory, so that code which takes a view can also run on the JVM. */
    public static ByteView of(MemorySegment memory) {
        return new ByteView(memory, null);
    }

    @Override
    public long length() {
        return length(Byte.BYTES);
    }

    /** Returns an element. */
    public byte get(long index) {
        return backing == null ? memory.getAtIndex(ValueLayout.JAVA_BYTE, index) : (Byte) backing.get(index);
    }

    /** Replaces an element. */
    public void set(long index, byte value) {
        if (backing == null) {
            memory.setAtIndex(ValueLayout.JAVA_BYTE, index, value);
        } else {
            backing.set(index, value);
        }
    }

    @Override
    ByteView slice(long from, long length) {
        return new ByteView(sliceMemory(from, length, Byte.BYTES), sliceBacking(from, length));
    }
}
