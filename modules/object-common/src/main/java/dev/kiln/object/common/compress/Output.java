package dev.kiln.object.common.compress;

import java.util.Arrays;
import java.util.Objects;
import java.util.zip.DataFormatException;

/** Decoded bytes. The array grows as they come, so a false size in a header costs no memory. */
final class Output {
    private final int expected;
    private byte[] bytes;
    private int size;

    Output(int expected) {
        this.expected = expected;
        bytes = new byte[Math.min(expected, 1 << 16)];
    }

    void append(byte[] source, int start, int length) throws DataFormatException {
        Objects.checkFromIndexSize(start, length, source.length);
        reserve(length);
        System.arraycopy(source, start, bytes, size, length);
        size += length;
    }

    /** Copies earlier output, which may overlap the copy. */
    void repeat(long distance, int length) throws DataFormatException {
        if (distance <= 0 || distance > size) {
            throw new DataFormatException("a match starts before the data");
        }
        reserve(length);
        for (int end = size + length; size < end; size++) {
            bytes[size] = bytes[size - (int) distance];
        }
    }

    byte[] finish() throws DataFormatException {
        if (size != expected) {
            throw new DataFormatException("it gives " + size + " bytes of " + expected);
        }
        return bytes;
    }

    private void reserve(int length) throws DataFormatException {
        if (length < 0 || length > expected - size) {
            throw new DataFormatException("it gives more than " + expected + " bytes");
        }
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(expected, 2L * (size + length)));
        }
    }
}
