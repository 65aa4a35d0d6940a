package dev.kiln.parallel.function;

/** A function from a {@code float} to a {@code float}. */
@FunctionalInterface
public interface FloatUnaryOperator {
    /** Returns the result. */
    float applyAsFloat(float value);
}
