package dev.kiln.parallel.collect;

import dev.kiln.gpu.Gpu;
import org.jspecify.annotations.Nullable;

/** A box or a record as a record, which is what generic code can shuffle and keep in shared memory. */
public record Held<T>(T value) {
    /** Refuses a user's null, on which devices would otherwise differ. */
    public static <T> T present(@Nullable T value) {
        if (value == null) {
            throw new NullPointerException(
                    "a collective cannot take null. Give every thread a value, such as the operator's identity");
        }
        return value;
    }

    public static <T> T shuffle(T value, int lane) {
        return Gpu.shuffle(new Held<>(value), lane).value;
    }

    public static <T> T shuffleUp(T value, int delta) {
        return Gpu.shuffleUp(new Held<>(value), delta).value;
    }
}
