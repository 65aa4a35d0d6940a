package dev.kiln.llvm.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Zeroed memory for the arguments of C calls, freed on close. JavaCPP's own allocation is avoided: it reads the
 * process's size each time, and throws once that passes a multiple of the Java heap.
 */
public final class NativeMemory implements AutoCloseable {
    private final List<Pointer> blocks = new ArrayList<>();

    public Pointer allocate(long bytes) {
        Pointer block = Pointer.calloc(1, Math.max(bytes, 1));
        if (block == null) {
            throw new OutOfMemoryError("cannot allocate " + bytes + " bytes for LLVM");
        }
        blocks.add(block);
        return block;
    }

    /** Returns a copy that ends with a NUL. */
    public BytePointer bytes(byte[] bytes) {
        return new BytePointer(allocate(bytes.length + 1L)).put(bytes, 0, bytes.length);
    }

    public BytePointer string(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    /** Returns room for pointers that a call fills in. */
    public PointerPointer<?> slots(int count) {
        return new PointerPointer<>(allocate((long) count * Long.BYTES));
    }

    public PointerPointer<?> pointers(Pointer... values) {
        PointerPointer<?> array = slots(values.length);
        for (int i = 0; i < values.length; i++) {
            array.put(i, values[i]);
        }
        return array;
    }

    public PointerPointer<?> pointers(List<? extends Pointer> values) {
        return pointers(values.toArray(new Pointer[0]));
    }

    @Override
    public void close() {
        for (Pointer block : blocks) {
            Pointer.free(block);
        }
        blocks.clear();
    }
}
