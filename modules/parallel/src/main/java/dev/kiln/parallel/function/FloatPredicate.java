package dev.kiln.parallel.function;

/** A test of a {@code float}. */
@FunctionalInterface
public interface FloatPredicate {
    /** Returns the result. */
    boolean test(float value);
}
