package dev.kiln.object.common.compress;

import java.util.zip.DataFormatException;

/** An entropy-coded zstd stream, which is read from its last set bit towards its start. */
final class BackwardBits {
    private final byte[] bytes;
    private long left;

    BackwardBits(byte[] bytes) throws DataFormatException {
        if (bytes.length == 0 || bytes[bytes.length - 1] == 0) {
            throw new DataFormatException("a bit stream has no end mark");
        }
        this.bytes = bytes;
        left = 8L * (bytes.length - 1) + highestBit(bytes[bytes.length - 1] & 0xff);
    }

    static int highestBit(int value) {
        return 31 - Integer.numberOfLeadingZeros(value);
    }

    int peek(int count) {
        return (int) Input.bitsAt(bytes, left - count, count);
    }

    void skip(int count) {
        left -= count;
    }

    int read(int count) {
        int value = peek(count);
        skip(count);
        return value;
    }

    boolean isOverdrawn() {
        return left < 0;
    }

    void requireEnd() throws DataFormatException {
        if (left != 0) {
            throw new DataFormatException("a bit stream has the wrong length");
        }
    }
}
