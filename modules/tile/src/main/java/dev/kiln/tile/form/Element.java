package dev.kiln.tile.form;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Half;

/** What a matrix holds. Each method compares constants, so that the translator folds it. */
public enum Element {
    F32,
    F16,
    BF16,
    I32,
    I8;

    public int bytes() {
        return this == I8 ? 1 : this == F16 || this == BF16 ? 2 : 4;
    }

    public int perWord() {
        return Integer.BYTES / bytes();
    }

    public boolean isFloat() {
        return this != I32 && this != I8;
    }

    /** Returns one element of a word, as the bits of a {@code float} or as an {@code int}. */
    public int widen(int word, int index) {
        if (this == BF16) {
            return (word >>> (16 * index)) << 16;
        }
        if (this == F16) {
            return Float.floatToRawIntBits(Float.float16ToFloat((short) (word >> (16 * index))));
        }
        return this == I8 ? (byte) (word >> (8 * index)) : word;
    }

    /** Returns the bits of the element that is nearest to such a value, with zeros above them. */
    public int narrow(int value) {
        if (this == BF16) {
            return BFloat16.of(Float.intBitsToFloat(value)).bits() & 0xffff;
        }
        if (this == F16) {
            return Half.of(Float.intBitsToFloat(value)).bits() & 0xffff;
        }
        return this == I8 ? value & 0xff : value;
    }
}
