package dev.kiln.object.common.compress;

import java.util.Arrays;
import java.util.Objects;

/** Compressed bytes, read forwards. Reading past the end throws {@link IndexOutOfBoundsException}. */
final class Input {
    private final byte[] bytes;
    private long bit;

    Input(byte[] bytes) {
        this.bytes = bytes;
    }

    int remaining() {
        return bytes.length - (int) (bit >> 3);
    }

    /** Reads up to 31 bits, lowest first. */
    int bits(int count) {
        Objects.checkFromIndexSize(bit, count, 8L * bytes.length);
        int value = (int) bitsAt(bytes, bit, count);
        bit += count;
        return value;
    }

    void skipToByte() {
        bit = (bit + 7) & ~7L;
    }

    byte[] bytes(int count) {
        int start = (int) (bit >> 3);
        Objects.checkFromIndexSize(start, count, bytes.length);
        bit += 8L * count;
        return Arrays.copyOfRange(bytes, start, start + count);
    }

    /** Returns up to 32 bits from any position; those outside the array are zero. */
    static long bitsAt(byte[] bytes, long position, int count) {
        long word = 0;
        for (long at = (position + count - 1) >> 3; at >= position >> 3; at--) {
            word = word << 8 | (at >= 0 && at < bytes.length ? bytes[(int) at] & 0xff : 0);
        }
        return (word >>> (position & 7)) & ((1L << count) - 1);
    }
}
