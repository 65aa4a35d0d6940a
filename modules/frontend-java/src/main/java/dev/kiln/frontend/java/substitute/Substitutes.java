package dev.kiln.frontend.java.substitute;

import org.jspecify.annotations.Nullable;

/**
 * Kernel code for the methods of the JDK that are native, or use {@code Unsafe} or build strings. It is compiled from
 * its bytecode and never runs on the JVM. The translator goes by an array's real type, so {@code Object[]} here stands
 * for any array, one of primitives too.
 */
@SuppressWarnings({"unused", "ReferenceEquality"})
final class Substitutes {
    private Substitutes() {}

    private static native Object[] newLike(Object[] model, int length);

    /** Compares two primitives by their bits. */
    private static native boolean alike(Object left, Object right);

    private static native boolean canCopy(Object[] from, Object[] to);

    static void arraycopy(Object[] from, int start, Object[] to, int at, int length) {
        if (canCopy(from, to)) {
            copy(from, start, to, at, length);
        } else {
            throw new ArrayStoreException("arraycopy: the types do not match");
        }
    }

    private static void copy(Object[] from, int start, Object[] to, int at, int length) {
        if ((start | at | length) < 0 || start > from.length - length || at > to.length - length) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: the range is out of bounds");
        }
        if (from == to && at > start) {
            for (int i = length - 1; i >= 0; i--) {
                to[at + i] = from[start + i];
            }
        } else {
            for (int i = 0; i < length; i++) {
                to[at + i] = from[start + i];
            }
        }
    }

    static Object[] clone(Object[] array) {
        return copyOf(array, array.length);
    }

    static Object[] copyOf(Object[] array, int length) {
        return fill(newLike(array, length), array, 0);
    }

    /** The translator adds the length, which may be constant though neither end is. */
    static Object[] copyOfRange(Object[] array, int from, int to, int length) {
        if (from > to) {
            throw new IllegalArgumentException("the range ends before it starts");
        }
        if (from < 0 || from > array.length) {
            throw new ArrayIndexOutOfBoundsException("the range starts out of bounds");
        }
        return fill(newLike(array, length), array, from);
    }

    /** The loop's bounds are constant, so that the copy can stay in registers. */
    private static Object[] fill(Object[] copy, Object[] array, int from) {
        for (int i = 0; i < copy.length; i++) {
            if (i < array.length - from) {
                copy[i] = array[from + i];
            }
        }
        return copy;
    }

    static int mismatch(Object[] left, Object[] right, int length) {
        return mismatch(left, 0, right, 0, length);
    }

    static int mismatch(Object[] left, int leftFrom, Object[] right, int rightFrom, int length) {
        for (int i = 0; i < length; i++) {
            if (!alike(left[leftFrom + i], right[rightFrom + i])) {
                return i;
            }
        }
        return -1;
    }

    static int checkFromToIndex(int from, int to, int length) {
        if (from < 0 || from > to || to > length) {
            throw new IndexOutOfBoundsException("the range is out of bounds");
        }
        return from;
    }

    static int checkFromIndexSize(int from, int size, int length) {
        if ((from | size | length) < 0 || size > length - from) {
            throw new IndexOutOfBoundsException("the range is out of bounds");
        }
        return from;
    }

    /** Leaves out the test of identity, which most objects do not have here. */
    static boolean equals(@Nullable Object left, @Nullable Object right) {
        return left == null ? right == null : left.equals(right);
    }

    /** The fields of two records that are references, as a list of pairs. */
    record Pairs(
            @Nullable Object left,
            @Nullable Object right,
            @Nullable Pairs rest) {}

    static boolean allEqual(boolean soFar, @Nullable Pairs pairs) {
        return soFar && (pairs == null || allEqual(equals(pairs.left, pairs.right), pairs.rest));
    }
}
