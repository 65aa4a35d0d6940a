package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.gpu.BlockSize;

/** A pass on a CPU, where a block is one thread that walks its run. */
final class SerialKernels {
    private SerialKernels() {}

    @BlockSize(1)
    static void count(Pass pass, Runs runs) {
        int[] counts = new int[DIGITS];
        for (long i = runs.start(), end = runs.end(pass); i < end; i++) {
            counts[pass.digit(pass.keys().read(i))]++;
        }
        int lower = 0;
        for (int digit = 0; digit < DIGITS; digit++) {
            runs.record(digit, counts[digit], lower);
            lower += counts[digit];
        }
    }

    @BlockSize(1)
    static void move(Pass pass, Runs runs) {
        long[] next = new long[DIGITS];
        for (int digit = 0; digit < DIGITS; digit++) {
            next[digit] = runs.place(digit);
        }
        for (long i = runs.start(), end = runs.end(pass); i < end; i++) {
            long key = pass.keys().read(i);
            long place = next[pass.digit(key)]++;
            pass.keys().write(place, key);
            pass.values().write(place, pass.values().read(i));
        }
    }
}
