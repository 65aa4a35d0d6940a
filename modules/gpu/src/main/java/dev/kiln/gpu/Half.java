package dev.kiln.gpu;

/**
 * An IEEE binary16 number, the element of an {@code f16} buffer. It is for storing: compute with {@link #toFloat}. Two are
 * equal if their bits are. Immutable.
 */
public record Half(short bits) {
    /** Rounds to the nearest, and at a tie to the even one. */
    public static Half of(float value) {
        return new Half(Float.floatToFloat16(value));
    }

    /** Returns the same number, exactly. */
    public float toFloat() {
        return Float.float16ToFloat(bits);
    }

    @Override
    public String toString() {
        return Float.toString(toFloat());
    }
}
