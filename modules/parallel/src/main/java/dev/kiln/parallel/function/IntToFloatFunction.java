package dev.kiln.parallel.function;

/** A function from an {@code int} to a {@code float}. */
@FunctionalInterface
public interface IntToFloatFunction {
    /** Returns the result. */
    float applyAsFloat(int value);
}
