package dev.kiln.parallel.kernel;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** An associative operator with its identity. */
public sealed class Monoid<T> {
    public static final Monoid<Long> COUNT = new Monoid<>(Kind.LONG, 0L, Long::sum).commutative();

    public final Kind<T> kind;
    public final T identity;
    final BinaryOperator<T> operator;

    public Monoid(Kind<T> kind, T identity, BinaryOperator<T> operator) {
        this.kind = kind;
        this.identity = identity;
        this.operator = operator;
    }

    /** Returns this monoid, marked as one whose elements a reduction may take in any fixed order. */
    public Monoid<T> commutative() {
        return new Commutative<>(this);
    }

    boolean commutes() {
        return this instanceof Commutative;
    }

    /** Combines a total with the next element, which is null if a filter has dropped it. */
    T add(T total, @Nullable T next) {
        return next == null ? total : operator.apply(total, next);
    }

    /** A class and not a flag, so that the kernel knows it when it is compiled. */
    private static final class Commutative<T> extends Monoid<T> {
        Commutative(Monoid<T> monoid) {
            super(monoid.kind, monoid.identity, monoid.operator);
        }
    }
}
