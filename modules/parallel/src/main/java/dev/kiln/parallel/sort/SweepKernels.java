package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;

final class SweepKernels {
    private static final int TAG_SHIFT = 56;
    private static final long COUNT = (1L << TAG_SHIFT) - 1;

    private SweepKernels() {}

    @BlockSize(THREADS)
    static void count(Pass pass, long runLength, LongView totals) {
        long start = Gpu.blockIdX() * runLength;
        int[][] counts = TileKernels.histograms(
                pass, pass.keys().words() * Integer.BYTES, start, Math.min(start + runLength, pass.length()));
        for (int number = 0; number < counts.length; number++) {
            Gpu.atomicAdd(totals, number * DIGITS + Gpu.threadIdX(), counts[number][Gpu.threadIdX()]);
        }
    }

    @BlockSize(THREADS)
    static void move(Tiling tiling, Pass pass, LongView totals, LongView tickets, LongView states) {
        int digit = Gpu.threadIdX();
        int[] ticket = Gpu.sharedInts(1);
        if (digit == 0) {
            ticket[0] = (int) Gpu.atomicAdd(tickets, pass.number(), 1);
        }
        Gpu.barrier();
        int number = ticket[0];
        long own = (long) number * DIGITS + digit;
        long partial = (2L * pass.number() + 1) << TAG_SHIFT;
        long whole = partial + (1L << TAG_SHIFT);
        var tile = new Tile(tiling, pass, (long) number * tiling.size());
        int count = tile.count();
        long before = 0;
        if (number == 0) {
            before = Tile.lowerDigits(tiling, totals.get(pass.number() * DIGITS + digit));
        }
        Gpu.atomicSet(states, own, (number == 0 ? whole : partial) + before + count);
        int start = tile.stage(count);
        for (long at = own - DIGITS; at >= 0; ) {
            long[] seen = new long[tiling.window()];
            for (int i = 0; i < seen.length; i++) {
                seen[i] = Gpu.atomicGet(states, Math.max(at - (long) i * DIGITS, digit));
            }
            boolean going = true;
            for (long state : seen) {
                going &= state >= partial;
                if (going) {
                    before += state & COUNT;
                    going = state < whole;
                    at = going ? at - DIGITS : -1;
                }
            }
        }
        Gpu.atomicSet(states, own, whole + before + count);
        tile.write(before - start);
    }
}
