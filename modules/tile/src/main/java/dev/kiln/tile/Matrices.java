package dev.kiln.tile;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.util.Objects;

/**
 * Products of shaped buffers, of any sizes and strides. Any thread may call these. Each queues its work, as a launch does, and
 * the first call for a combination of types, layouts and function compiles a kernel. The buffers stay the
 * caller's, who may close them as soon as the call returns.
 *
 * <p>{@code a} is m by k, {@code b} is k by n, and {@code c} is m by n. For a batch, {@code c} has a third dimension before
 * those, and each of the others has that too, or is one matrix that serves the whole batch. {@link Buffer#transposed} gives
 * a transposed factor at no cost.
 *
 * <p>The factors are both f16, both bf16, both f32 or both i8. Sums are taken in f32, or for i8 in i32. {@code c} is f32, f16
 * or bf16, or for i8 factors also i32 or i8. It must share no element with a factor.
 */
public final class Matrices {
    private Matrices() {}

    /**
     * Sets {@code c} to the product of {@code a} and {@code b}.
     *
     * @throws IllegalArgumentException if the shapes, the types or the devices do not fit
     */
    public static void multiply(Buffer a, Buffer b, Buffer c) {
        multiply(c.device().stream(), a, b, c);
    }

    /** Does the same on a stream. */
    public static void multiply(Stream stream, Buffer a, Buffer b, Buffer c) {
        Product.queue(stream, a, b, c, new Finish(null, null));
    }

    /** Sets each element of a floating-point {@code c} to a function of its row, its column and the product's element. */
    public static void multiply(Buffer a, Buffer b, Buffer c, Tile.Indexed function) {
        multiply(c.device().stream(), a, b, c, function);
    }

    /** Does the same on a stream. */
    public static void multiply(Stream stream, Buffer a, Buffer b, Buffer c, Tile.Indexed function) {
        Product.queue(stream, a, b, c, new Finish(Objects.requireNonNull(function, "function"), null));
    }

    /** Likewise for i8 factors and a {@code c} of integers. An i8 {@code c} keeps the low byte of each result. */
    public static void multiplyInts(Buffer a, Buffer b, Buffer c, IntTile.Indexed function) {
        multiplyInts(c.device().stream(), a, b, c, function);
    }

    /** Does the same on a stream. */
    public static void multiplyInts(Stream stream, Buffer a, Buffer b, Buffer c, IntTile.Indexed function) {
        Product.queue(stream, a, b, c, new Finish(null, Objects.requireNonNull(function, "function")));
    }
}
