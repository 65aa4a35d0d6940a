package dev.kiln.gpu;

/**
 * The upper half of a {@code float}, the element of a {@code bf16} buffer. It is for storing: compute with
 * {@link #toFloat}. Two are equal if their bits are. Immutable.
 */
public record BFloat16(short bits) {
    private static final int QUIET = 0x40;

    /** Rounds to the nearest, and at a tie to the even one. */
    public static BFloat16 of(float value) {
        int whole = Float.floatToRawIntBits(value);
        int upper = whole >>> 16;
        return new BFloat16((short) (Float.isNaN(value) ? upper | QUIET : (whole + 0x7fff + (upper & 1)) >>> 16));
    }

    /** Returns the same number, exactly. */
    public float toFloat() {
        return Float.intBitsToFloat(bits << 16);
    }

    @Override
    public String toString() {
        return Float.toString(toFloat());
    }
}
