package dev.kiln.parallel.kernel;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a stretch of elements comes to under an operator that has no identity, and that starts afresh at some of them.
 *
 * @param bits the combination of the elements since the last start
 * @param starts the number of starts, or -1 if there are no elements
 */
public record Tally(long bits, long starts) {
    static final Tally EMPTY = new Tally(0, -1);

    public static <T> Tally of(Kind<T> kind, T value, boolean starts) {
        return new Tally(kind.low(value), starts ? 1 : 0);
    }

    public <T> @Nullable T value(Kind<T> kind) {
        return starts < 0 ? null : kind.of(bits, 0);
    }

    public static <T> Monoid<Tally> monoid(Kind<T> kind, BinaryOperator<T> operator) {
        return new Monoid<>(Kind.TALLY, EMPTY, (a, b) -> {
            if (a.starts < 0 || b.starts < 0) {
                return a.starts < 0 ? b : a;
            }
            long bits = b.starts > 0 ? b.bits : kind.low(operator.apply(kind.of(a.bits, 0), kind.of(b.bits, 0)));
            return new Tally(bits, a.starts + b.starts);
        });
    }
}
