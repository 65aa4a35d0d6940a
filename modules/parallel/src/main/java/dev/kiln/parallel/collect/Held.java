package dev.kiln.parallel.collect;

import dev.kiln.gpu.Gpu;

/** A box or a record as a record, which is what generic code can shuffle and keep in shared memory. */
public record Held<T>(T value) {
    public static <T> T shuffle(T value, int lane) {
        return Gpu.shuffle(new Held<>(value), lane).value;
    }

    public static <T> T shuffleUp(T value, int delta) {
        return Gpu.shuffleUp(new Held<>(value), delta).value;
    }
}
