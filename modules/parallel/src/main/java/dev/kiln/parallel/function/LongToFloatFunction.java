package dev.kiln.parallel.function;

/** A function from a {@code long} to a {@code float}. */
@FunctionalInterface
public interface LongToFloatFunction {
    /** Returns the result. */
    float applyAsFloat(long value);
}
