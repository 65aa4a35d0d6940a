package dev.kiln.parallel.kernel;

/** Where a kernel's results go. */
interface Sink<T> {
    void set(long index, T value);

    default void store(Share share, Words<T> values) {
        for (int item = 0; item < Share.ITEMS; item++) {
            if (share.has(item)) {
                set(share.index(item), values.get(item));
            }
        }
    }
}
