package dev.kiln.frontend.java.substitute;

import org.jspecify.annotations.Nullable;

/**
 * Kernel code for the methods of the JDK that are native, or use {@code Unsafe} or build strings. It is compiled from
 * its bytecode and never runs on the JVM. The translator goes by an array's real type, so {@code Object[]} here stands
 * for any array, one of primitives too.
 */
@SuppressWarnings({"unused", "ReferenceEquality"})
final class Substitutes {
    private static final int SHORT = 25;

    private Substitutes() {}

    private static native Object[] newLike(Object[] model, int length);

    /** Compares two primitives by their bits. */
    private static native boolean alike(Object left, Object right);

    /** Orders two primitives as their wrappers do. */
    private static native boolean isBefore(Object left, Object right);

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

    static void sort(Object[] array) {
        sort(array, 0, array.length);
    }

    static void sort(Object[] array, int from, int to) {
        if (from > to) {
            throw new IllegalArgumentException("the range ends before it starts");
        }
        if (from < 0 || to > array.length) {
            throw new ArrayIndexOutOfBoundsException("the range is out of bounds");
        }
        if (to - from > SHORT) {
            heapSort(array, from, to - from);
            return;
        }
        // Which elements meet does not depend on the data, so a short local array stays in registers.
        for (int i = from + 1; i < to; i++) {
            for (int j = i; j > from; j--) {
                Object low = array[j - 1];
                Object high = array[j];
                boolean swap = isBefore(high, low);
                array[j - 1] = swap ? high : low;
                array[j] = swap ? low : high;
            }
        }
    }

    private static void heapSort(Object[] array, int from, int length) {
        for (int root = length / 2, size = length; size > 1; ) {
            if (root > 0) {
                root--;
            } else {
                swap(array, from, from + --size);
            }
            for (int parent = root, child; parent < size / 2; parent = child) {
                child = 2 * parent + 1;
                child += child + 1 < size && isBefore(array[from + child], array[from + child + 1]) ? 1 : 0;
                if (!isBefore(array[from + parent], array[from + child])) {
                    break;
                }
                swap(array, from + parent, from + child);
            }
        }
    }

    private static void swap(Object[] array, int i, int j) {
        Object first = array[i];
        array[i] = array[j];
        array[j] = first;
    }

    static int indexOf(String text, int letter) {
        for (int i = 0; i < text.length(); i++) {
            boolean pair = letter > Character.MAX_VALUE && letter <= Character.MAX_CODE_POINT && i + 1 < text.length();
            if (pair
                    ? text.charAt(i) == Character.highSurrogate(letter)
                            && text.charAt(i + 1) == Character.lowSurrogate(letter)
                    : text.charAt(i) == letter) {
                return i;
            }
        }
        return -1;
    }

    static char[] toCharArray(String text) {
        char[] letters = new char[text.length()];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = text.charAt(i);
        }
        return letters;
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
