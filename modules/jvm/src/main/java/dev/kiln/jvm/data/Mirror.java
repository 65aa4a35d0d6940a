package dev.kiln.jvm.data;

import dev.kiln.runtime.OutOfDeviceMemoryException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An array on the Java heap that stands for a range of device memory during one launch. */
final class Mirror {
    final Element element;
    final MemorySegment memory;
    final Object array;

    /** The array's own bytes, if it has a buffer's layout. */
    private final @Nullable MemorySegment bytes;

    /** For any other array, what it held when it last agreed with the memory. */
    private final @Nullable Object[] agreed;

    Mirror(Element element, MemorySegment memory) {
        this.element = element;
        this.memory = memory;
        int length = (int) (memory.byteSize() / element.size());
        try {
            array = Array.newInstance(element.type(), length);
        } catch (OutOfMemoryError e) {
            throw new OutOfDeviceMemoryException(
                    "the device jvm copies a kernel's arrays to the Java heap, which has no room for one of "
                            + memory.byteSize() + " bytes. Raise -Xmx, or give the kernel a view, which needs no copy",
                    e);
        }
        bytes = switch (array) {
            case byte[] numbers -> MemorySegment.ofArray(numbers);
            case short[] numbers -> MemorySegment.ofArray(numbers);
            case char[] numbers -> MemorySegment.ofArray(numbers);
            case int[] numbers -> MemorySegment.ofArray(numbers);
            case long[] numbers -> MemorySegment.ofArray(numbers);
            case float[] numbers -> MemorySegment.ofArray(numbers);
            case double[] numbers -> MemorySegment.ofArray(numbers);
            default -> null;
        };
        agreed = new Object[bytes == null ? length : 0];
        load(memory.address(), memory.byteSize());
    }

    /** Reads again the elements that have a part in a range of addresses. */
    void load(long address, long size) {
        long from = Math.max(0, address - memory.address());
        long to = Math.min(memory.byteSize(), address + size - memory.address());
        if (from < to && bytes != null) {
            MemorySegment.copy(memory, from, bytes, from, to - from);
        } else if (from < to) {
            for (int i = (int) (from / element.size()); (long) i * element.size() < to; i++) {
                agreed[i] = element.read(memory, (long) i * element.size());
                Array.set(array, i, agreed[i]);
            }
        }
    }

    /** Writes an element to the memory, and returns its address. */
    long store(int index) {
        long at = (long) index * element.size();
        Object value = get(index);
        try {
            element.write(value, memory, at);
        } finally {
            // That undoes a store of null.
            load(memory.address() + at, element.size());
        }
        return memory.address() + at;
    }

    /** Returns the first element from an index on that the memory does not have yet, or -1. */
    @SuppressWarnings("ReferenceEquality") // A record's own equals may say anything.
    int nextChange(int from) {
        if (bytes != null) {
            long at = (long) from * element.size();
            long offset = bytes.asSlice(at).mismatch(memory.asSlice(at));
            return offset < 0 ? -1 : from + (int) (offset / element.size());
        }
        for (int i = from; i < agreed.length; i++) {
            if (get(i) != agreed[i]) {
                return i;
            }
        }
        return -1;
    }

    private @Nullable Object get(int index) {
        return array instanceof boolean[] flags ? Boolean.valueOf(flags[index]) : Array.get(array, index);
    }

    /** Writes nothing if nothing has changed, since wrapped memory may be read-only. */
    void storeAll() {
        if (bytes == null) {
            for (int i = nextChange(0); i >= 0; i = nextChange(i + 1)) {
                store(i);
            }
        } else if (nextChange(0) >= 0) {
            memory.copyFrom(bytes);
        }
    }
}
