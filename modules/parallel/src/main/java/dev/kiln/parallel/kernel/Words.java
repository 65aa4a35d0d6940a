package dev.kiln.parallel.kernel;

/** Elements of any kind in an array of ints, which is local or shared. */
final class Words<T> {
    final int[] words;
    final Kind<T> kind;

    Words(Kind<T> kind, int[] words) {
        this.kind = kind;
        this.words = words;
    }

    /** Returns registers for a thread's share of a tile. */
    static <T> Words<T> local(Kind<T> kind) {
        return new Words<>(kind, new int[Share.ITEMS * kind.words()]);
    }

    T get(int index) {
        int at = index * kind.words();
        return kind.of(kind.words() == 1 ? words[at] : pair(at), kind.words() == 4 ? pair(at + 2) : 0);
    }

    void set(int index, T value) {
        int at = index * kind.words();
        if (kind.words() == 1) {
            words[at] = (int) kind.low(value);
        } else {
            setPair(at, kind.low(value));
        }
        if (kind.words() == 4) {
            setPair(at + 2, kind.high(value));
        }
    }

    /** Returns an index that is in bounds as it is, in a form that the compiler can see needs no check. The length is a power of two. */
    int unchecked(int index) {
        return index & (words.length / kind.words() - 1);
    }

    private long pair(int at) {
        return Integer.toUnsignedLong(words[at]) | (long) words[at + 1] << 32;
    }

    private void setPair(int at, long bits) {
        words[at] = (int) bits;
        words[at + 1] = (int) (bits >>> 32);
    }
}
