package dev.kiln.parallel.function;

/** A function from a {@code float} to a {@code double}. */
@FunctionalInterface
public interface FloatToDoubleFunction {
    /** Returns the result. */
    double applyAsDouble(float value);
}
