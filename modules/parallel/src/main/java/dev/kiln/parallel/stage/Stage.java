package dev.kiln.parallel.stage;

import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.runtime.Buffer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A pipeline up to some point. It only describes work: a {@link Run} does it. */
public sealed interface Stage<T> {
    /** No device has more memory, and the kernels' sums of indices cannot overflow below it. */
    long MOST_ELEMENTS = 1L << 52;

    Kind<T> kind();

    /** Returns whether a filter is among the stages that fuse with this one. */
    default boolean hasGaps() {
        return false;
    }

    static <T> Stage<T> of(Kind<T> kind, Buffer buffer) {
        if (!buffer.type().equals(kind.type())) {
            throw new IllegalArgumentException("a pipeline of " + kind.type() + " cannot start at " + buffer
                    + ". Use Parallel.ints, longs, floats or doubles for i32, i64, f32 or f64, and for another type"
                    + " Parallel.range with a view of the buffer");
        }
        try {
            return new Stored<>(kind, buffer.slice(0, buffer.length()));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "a pipeline cannot start at " + buffer
                            + ", which is not contiguous. Use Parallel.range, and map each"
                            + " index to its element through a view of the whole buffer, such as floats2D()",
                    e);
        }
    }

    static Stage<Long> range(long start, long end) {
        long length = end > start ? end - start : 0;
        if (length < 0 || length > MOST_ELEMENTS) {
            throw new IllegalArgumentException(
                    "the range from " + start + " to " + end + " has more than 2^52 numbers. Split it");
        }
        return new Range(Kind.LONG, start, length);
    }

    default <R> Stage<R> map(Kind<R> result, Function<T, R> function) {
        return new Mapped<>(result, this, function, hasGaps());
    }

    default Stage<T> filter(Predicate<T> predicate) {
        Function<T, @Nullable T> keep = value -> predicate.test(value) ? value : null;
        return new Mapped<>(kind(), this, keep, true);
    }

    default Stage<T> zip(Stage<T> other, BinaryOperator<T> function) {
        return new Zipped<>(kind(), this, other, function);
    }

    default Stage<T> scan(Monoid<T> monoid, boolean exclusive) {
        return new Scanned<>(kind(), this, monoid, exclusive);
    }

    default Stage<T> sorted() {
        return new Sorted<>(kind(), this);
    }

    record Stored<T>(Kind<T> kind, Buffer buffer) implements Stage<T> {}

    record Range(Kind<Long> kind, long start, long length) implements Stage<Long> {}

    record Mapped<S, T>(Kind<T> kind, Stage<S> input, Function<S, ? extends @Nullable T> function, boolean hasGaps)
            implements Stage<T> {}

    record Zipped<T>(Kind<T> kind, Stage<T> left, Stage<T> right, BinaryOperator<T> function) implements Stage<T> {}

    record Scanned<T>(Kind<T> kind, Stage<T> input, Monoid<T> monoid, boolean exclusive) implements Stage<T> {}

    record Sorted<T>(Kind<T> kind, Stage<T> input) implements Stage<T> {}
}
