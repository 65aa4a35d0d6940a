package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;

/**
 * The keys cut into a run for each block, and how often each digit occurs in each. The table has a row for each run,
 * and then one for each group of runs, so that a block can add up what comes before it with no scan in between.
 *
 * @param table starts as zeros
 */
record Runs(int count, long length, LongView table) {
    private static final int GROUP = 32;

    static long tableLength(int runs) {
        return (long) DIGITS * (runs + Math.ceilDiv(runs, GROUP));
    }

    /** Returns the index of this block's first key. */
    long start() {
        return Gpu.blockIdX() * length;
    }

    long end(Pass pass) {
        return Math.min(start() + length, pass.length());
    }

    /** Records a count for this block's run. */
    void record(int digit, long keys) {
        table.set(at(Gpu.blockIdX(), digit), keys);
        Gpu.atomicAdd(table, at(count + Gpu.blockIdX() / GROUP, digit), keys);
    }

    long total(int digit) {
        return sum(count, count + (count + GROUP - 1) / GROUP, digit);
    }

    /** Returns the count in the runs before this block's. */
    long earlier(int digit) {
        int group = Gpu.blockIdX() / GROUP;
        return sum(count, count + group, digit) + sum(group * GROUP, Gpu.blockIdX(), digit);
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
