package dev.kiln.runtime.memory;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Moves raw bytes. */
public final class Bytes {
    private static final int PARALLEL_FROM = 8 << 20;
    private static final int PARTS = 4;

    private Bytes() {}

    @SuppressWarnings("restricted") // Callers pass memory that the driver allocated with this size.
    static MemorySegment at(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size);
    }

    /** Stores the low bytes of a value, little-endian. A plain loop, so that no signature needs a method handle. */
    public static void put(byte[] out, int offset, int size, long value) {
        for (int i = 0; i < size; i++) {
            out[offset + i] = (byte) (value >>> (8 * i));
        }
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
