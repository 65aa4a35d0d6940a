package dev.kiln.parallel.function;

/** A function from a {@code float} to a {@code long}. */
@FunctionalInterface
public interface FloatToLongFunction {
    /** Returns the result. */
    long applyAsLong(float value);
}
