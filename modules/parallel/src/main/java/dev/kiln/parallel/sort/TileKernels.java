package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;

/** A pass on a GPU in which no block waits for another. It reads the keys twice: to count them, and to move them. */
final class TileKernels {
    private TileKernels() {}

    @BlockSize(THREADS)
    static void count(Pass pass, Runs runs) {
        runs.record(Gpu.threadIdX(), histograms(pass, 1, runs.start(), runs.end(pass))[0][Gpu.threadIdX()]);
    }

    /** Counts the digits of some keys, fewer than 2^31, for this pass and those that follow it. */
    static int[][] histograms(Pass pass, int passes, long start, long end) {
        int[][] counts = Gpu.sharedInts(passes, DIGITS);
        for (int[] row : counts) {
            row[Gpu.threadIdX()] = 0;
        }
        Gpu.barrier();
        long i = start + Gpu.threadIdX();
        for (; i + 7 * THREADS < end; i += 8 * THREADS) {
            long[] keys = new long[8];
            for (int k = 0; k < 8; k++) keys[k] = pass.keys().read(i + (long) k * THREADS);
            for (long key : keys) tally(pass, counts, key);
        }
        for (; i < end; i += THREADS) tally(pass, counts, pass.keys().read(i));
        Gpu.barrier();
        return counts;
    }

    private static void tally(Pass pass, int[][] counts, long key) {
        for (int later = 0; later < counts.length; later++) {
            Gpu.atomicAdd(counts[later], pass.order().digit(key, pass.number() + later), 1);
        }
    }

    @BlockSize(THREADS)
    static void move(Tiling tiling, Pass pass, Runs runs) {
        int digit = Gpu.threadIdX();
        long next = Tile.lowerDigits(tiling, runs.total(digit)) + runs.earlier(digit);
        for (long first = runs.start(), end = runs.end(pass); first < end; first += tiling.size()) {
            var tile = new Tile(tiling, pass, first);
            int count = tile.count();
            tile.write(next - tile.stage(count));
            next += count;
        }
    }
}
