package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;

/** A pass on a GPU in which no block waits for another. One kernel counts each run's digits, and the next moves it. */
final class TileKernels {
    /** The loads that a thread has in flight as it counts. */
    private static final int BATCH = 8;

    private TileKernels() {}

    @BlockSize(THREADS)
    static void count(Pass pass, Runs runs) {
        int digit = Gpu.threadIdX();
        int count = histograms(pass, 1, runs.start(), runs.end(pass))[0][digit];
        runs.record(digit, count, Tile.lowerDigits(count));
    }

    @BlockSize(THREADS)
    static void move(Tiling tiling, Pass pass, Runs runs) {
        long place = runs.place(Gpu.threadIdX());
        for (long first = runs.start(); first < runs.end(pass); first += tiling.size()) {
            var tile = new Tile(tiling, pass, first);
            int count = tile.count();
            tile.write(place - tile.stage(count));
            place += count;
        }
    }

    /** Has a block count the digits of some keys, for each of some passes from this one on. */
    static int[][] histograms(Pass pass, int passes, long start, long end) {
        int[][] counts = Gpu.sharedInts(passes, DIGITS);
        for (int[] ofPass : counts) {
            ofPass[Gpu.threadIdX()] = 0;
        }
        Gpu.barrier();
        long at = start + Gpu.threadIdX();
        for (; at + (BATCH - 1) * THREADS < end; at += BATCH * THREADS) {
            long[] keys = new long[BATCH];
            for (int i = 0; i < BATCH; i++) {
                keys[i] = pass.keys().read(at + (long) i * THREADS);
            }
            for (long key : keys) {
                tally(pass, key, counts);
            }
        }
        for (; at < end; at += THREADS) {
            tally(pass, pass.keys().read(at), counts);
        }
        Gpu.barrier();
        return counts;
    }

    private static void tally(Pass pass, long key, int[][] counts) {
        for (int i = 0; i < counts.length; i++) {
            Gpu.atomicAdd(counts[i], pass.order().digit(key, pass.number() + i), 1);
        }
    }
}
