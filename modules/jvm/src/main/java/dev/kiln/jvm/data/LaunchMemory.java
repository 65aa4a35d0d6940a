package dev.kiln.jvm.data;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The buffers of one launch. A view reaches device memory itself, and an array is a {@link Mirror} that is copied in
 * before the launch and out after it. Where an array overlaps another argument, each store is passed on at once, for
 * which the kernel must report its stores.
 */
public final class LaunchMemory {
    private final List<Mirror> mirrors = new ArrayList<>();
    private final boolean writesThrough;

    LaunchMemory(boolean writesThrough) {
        this.writesThrough = writesThrough;
    }

    Object array(Element element, MemorySegment memory) {
        for (Mirror mirror : mirrors) {
            if (mirror.element.equals(element)
                    && mirror.memory.equals(memory)
                    && mirror.memory.byteSize() == memory.byteSize()) {
                return mirror.array;
            }
        }
        mirrors.add(new Mirror(element, memory));
        return mirrors.getLast().array;
    }

    Backing view(Element element, MemorySegment memory) {
        return new Elements(element, memory, 0, memory.byteSize() / element.size());
    }

    /** Hears of a store to an element of any array. */
    @SuppressWarnings("ReferenceEquality") // Arrays have only their identity.
    public void stored(Object array, int index) {
        for (int i = 0; writesThrough && i < mirrors.size(); i++) {
            Mirror mirror = mirrors.get(i);
            if (mirror.array == array) {
                reload(mirror.store(index), mirror.element.size());
            }
        }
    }

    /** Hears that a library may have stored to any element of any array. */
    public void storedSomewhere() {
        for (Mirror mirror : mirrors) {
            for (int i = mirror.nextChange(0); i >= 0; i = mirror.nextChange(i + 1)) {
                stored(mirror.array, i);
            }
        }
    }

    private void reload(long address, int size) {
        for (Mirror mirror : mirrors) {
            mirror.load(address, size);
        }
    }

    public static void checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
    }

    /** Ends the launch. */
    public void storeArrays() {
        if (writesThrough) {
            storedSomewhere();
        } else {
            mirrors.forEach(Mirror::storeAll);
        }
    }

    private final class Elements implements Backing {
        private final Element element;
        private final MemorySegment memory;
        private final long first;
        private final long length;

        Elements(Element element, MemorySegment memory, long first, long length) {
            this.element = element;
            this.memory = memory;
            this.first = first;
            this.length = length;
        }

        @Override
        public Class<?> element() {
            return element.type();
        }

        @Override
        public long length() {
            return length;
        }

        @Override
        public Object get(long index) {
            return element.read(memory, offsetOf(index));
        }

        @Override
        public void set(long index, Object value) {
            long at = offsetOf(index);
            element.write(value, memory, at);
            if (writesThrough) {
                reload(memory.address() + at, element.size());
            }
        }

        private long offsetOf(long index) {
            checkIndex(index, length);
            return (first + index) * element.size();
        }

        @Override
        public Backing slice(long from, long count) {
            return new Elements(element, memory, first + from, count);
        }
    }
}
