package dev.kiln.parallel.kernel;

import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Fused stages, which give the element for an index. That is null where a filter has dropped it. */
public interface Source<T> {
    /** Returns the number of indices. */
    long length();

    @Nullable
    T get(long index);

    /** Starts all the loads for a thread's items at once, before any function runs that could hold the next one up. */
    Items<T> fetch(Share share);

    /** The elements of a share. Only those that it has may be asked for. */
    interface Items<T> {
        @Nullable
        T get(int item);
    }

    /** The numbers from {@code from} on. */
    record Indices(long from, long length) implements Source<Long> {
        @Override
        public Long get(long index) {
            return from + index;
        }

        @Override
        public Items<Long> fetch(Share share) {
            return item -> get(share.index(item));
        }
    }

    /** A map, or a filter if the function gives null. */
    record Mapped<S, T>(Source<S> source, Function<S, ? extends @Nullable T> function) implements Source<T> {
        @Override
        public long length() {
            return source.length();
        }

        @Override
        public @Nullable T get(long index) {
            return apply(source.get(index));
        }

        @Override
        public Items<T> fetch(Share share) {
            Items<S> items = source.fetch(share);
            return item -> apply(items.get(item));
        }

        private @Nullable T apply(@Nullable S value) {
            return value == null ? null : function.apply(value);
        }
    }

    /** Two sources of one length, with no filters. */
    record Zipped<T>(Source<T> left, Source<T> right, BinaryOperator<T> function) implements Source<T> {
        /** Taking both shows the compiler that no index is out of bounds. */
        @Override
        public long length() {
            return Math.min(left.length(), right.length());
        }

        @Override
        public T get(long index) {
            return function.apply(left.get(index), right.get(index));
        }

        @Override
        public Items<T> fetch(Share share) {
            Items<T> lefts = left.fetch(share);
            Items<T> rights = right.fetch(share);
            return item -> function.apply(lefts.get(item), rights.get(item));
        }
    }
}
