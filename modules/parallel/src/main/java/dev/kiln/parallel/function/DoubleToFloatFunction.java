package dev.kiln.parallel.function;

/** A function from a {@code double} to a {@code float}. */
@FunctionalInterface
public interface DoubleToFloatFunction {
    /** Returns the result. */
    float applyAsFloat(double value);
}
