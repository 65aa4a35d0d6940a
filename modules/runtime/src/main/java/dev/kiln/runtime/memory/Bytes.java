package dev.kiln.runtime.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Moves raw bytes. */
public final class Bytes {
    private static final int PARALLEL_FROM = 8 << 20;
    private static final int PARTS = 4;

    private Bytes() {}

    @SuppressWarnings("restricted") // Callers pass memory that the driver allocated with this size.
    public static MemorySegment at(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size);
    }

    /** Stores the low bytes of a value, little-endian. A plain loop, so that no signature needs a method handle. */
    public static void put(byte[] out, int offset, int size, long value) {
        for (int i = 0; i < size; i++) {
            out[offset + i] = (byte) (value >>> (8 * i));
        }
    }

    /** Loads what {@link #put(byte[], int, int, long)} stored, with zeros above it. */
    public static long get(byte[] in, int offset, int size) {
        long value = 0;
        for (int i = 0; i < size; i++) {
            value |= (in[offset + i] & 0xffL) << (8 * i);
        }
        return value;
    }

    /** Stores the low bytes of a value: 1, 2, 4 or 8. */
    public static void put(MemorySegment out, long offset, int size, long value) {
        switch (size) {
            case 1 -> out.set(JAVA_BYTE, offset, (byte) value);
            case 2 -> out.set(JAVA_SHORT, offset, (short) value);
            case 4 -> out.set(JAVA_INT, offset, (int) value);
            default -> out.set(JAVA_LONG, offset, value);
        }
    }

    /** Loads a signed value of 1, 2, 4 or 8 bytes. */
    public static long get(MemorySegment in, long offset, int size) {
        return switch (size) {
            case 1 -> in.get(JAVA_BYTE, offset);
            case 2 -> in.get(JAVA_SHORT, offset);
            case 4 -> in.get(JAVA_INT, offset);
            default -> in.get(JAVA_LONG, offset);
        };
    }

    /** Returns zeroed memory on the Java heap, aligned for any scalar. */
    public static MemorySegment onHeap(long size) {
        if (size / Long.BYTES > Integer.MAX_VALUE - 16) {
            throw new IllegalArgumentException(size + " bytes are too many for one copy of an array. Copy slices");
        }
        return MemorySegment.ofArray(new long[(int) Math.ceilDiv(size, Long.BYTES)])
                .asSlice(0, size);
    }

    /** Copies between a user's memory and Kiln's. One core cannot keep up with the bus, so arrays get several. */
    static void copy(MemorySegment from, MemorySegment to) {
        long size = from.byteSize();
        // A user's native segment may be confined to the calling thread.
        if (size < PARALLEL_FROM || (from.isNative() && to.isNative())) {
            MemorySegment.copy(from, 0, to, 0, size);
            return;
        }
        long part = Math.ceilDiv(size, PARTS * 64L) * 64;
        IntStream.range(0, PARTS)
                .parallel()
                .forEach(i -> MemorySegment.copy(from, i * part, to, i * part, Math.min(part, size - i * part)));
    }
}
