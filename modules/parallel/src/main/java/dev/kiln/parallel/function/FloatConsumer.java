package dev.kiln.parallel.function;

/** An action on a {@code float}. */
@FunctionalInterface
public interface FloatConsumer {
    /** Acts on the value. */
    void accept(float value);
}
