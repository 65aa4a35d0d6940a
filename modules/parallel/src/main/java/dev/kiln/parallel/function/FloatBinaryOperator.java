package dev.kiln.parallel.function;

/** A function from two {@code float}s to a {@code float}. */
@FunctionalInterface
public interface FloatBinaryOperator {
    /** Returns the result. */
    float applyAsFloat(float left, float right);
}
