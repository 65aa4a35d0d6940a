package dev.kiln.parallel.function;

/** A function from a {@code float} to an {@code int}. */
@FunctionalInterface
public interface FloatToIntFunction {
    /** Returns the result. */
    int applyAsInt(float value);
}
