package dev.kiln.parallel.sort;

import dev.kiln.gpu.IntView;
import dev.kiln.gpu.LongView;
import dev.kiln.runtime.Buffer;
import dev.kiln.target.ElementType;

/** The keys or the values that a pass moves from one buffer to another. A kernel holds each as bits in a long. */
sealed interface Column {
    static boolean holds(ElementType type) {
        return type.size() == Integer.BYTES || type.size() == Long.BYTES;
    }

    static Column of(Buffer from, Buffer to) {
        return from.type().size() == Integer.BYTES
                ? new Narrow(
                        from.as(ElementType.I32).ints(), to.as(ElementType.I32).ints())
                : new Wide(
                        from.as(ElementType.I64).longs(), to.as(ElementType.I64).longs());
    }

    /** Returns the 32-bit words in an element. */
    int words();

    long read(long index);

    void write(long index, long bits);

    record Narrow(IntView from, IntView to) implements Column {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public long read(long index) {
            return from.get(index);
        }

        @Override
        public void write(long index, long bits) {
            to.set(index, (int) bits);
        }
    }

    record Wide(LongView from, LongView to) implements Column {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public long read(long index) {
            return from.get(index);
        }

        @Override
        public void write(long index, long bits) {
            to.set(index, bits);
        }
    }

    /** The values of a sort that has only keys. */
    record Absent() implements Column {
        @Override
        public int words() {
            return 0;
        }

        @Override
        public long read(long index) {
            return 0;
        }

        @Override
        public void write(long index, long bits) {}
    }
}
