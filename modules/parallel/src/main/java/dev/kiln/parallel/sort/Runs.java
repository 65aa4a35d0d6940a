package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;

/**
 * The keys cut into a run for each block, and how often each digit occurs in each. The table has a column for each
 * digit. It has a row for each run, one that says where each digit's keys start, and one for each group of runs. So a
 * block adds up what comes before it from a few rows, and no scan is launched.
 *
 * @param table starts as zeros
 */
record Runs(int count, long length, LongView table) {
    private static final int GROUP = 32;

    static long tableLength(int runs) {
        return (long) DIGITS * (runs + Math.ceilDiv(runs, GROUP) + 1);
    }

    /** Returns the index of this block's first key. */
    long start() {
        return Gpu.blockIdX() * length;
    }

    long end(Pass pass) {
        return Math.min(start() + length, pass.length());
    }

    /** Records how many keys of this block's run have a digit, and how many a lower one. */
    void record(int digit, int equal, int lower) {
        table.set(at(Gpu.blockIdX(), digit), equal);
        Gpu.atomicAdd(table, at(count, digit), lower);
        Gpu.atomicAdd(table, at(count + 1 + Gpu.blockIdX() / GROUP, digit), equal);
    }

    /** Returns where the first key with a digit in this block's run belongs. */
    long place(int digit) {
        int group = Gpu.blockIdX() / GROUP;
        return sum(count, count + 1 + group, digit) + sum(group * GROUP, Gpu.blockIdX(), digit);
    }

    private long sum(int from, int to, int digit) {
        long sum = 0;
        for (int row = from; row < to; row++) {
            Gpu.unroll(8);
            sum += table.get(at(row, digit));
        }
        return sum;
    }

    private static long at(int row, int digit) {
        return (long) row * DIGITS + digit;
    }
}
