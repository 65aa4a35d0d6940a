package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;

/**
 * The sort that Adinets and Merrill call onesweep, for a GPU whose blocks may wait. One kernel counts the digits of all
 * the passes. A pass is then one kernel, whose tiles each learn their places from the tiles before them.
 *
 * <p>The kernels share a table that starts as zeros, with a column for each digit. It has a row of tickets; a row for
 * each pass, which says where the digit's keys start; and a row of <i>states</i> for each tile. A state is one word, so
 * it needs no fence: a tag, and under it first the tile's own count and later the place where its keys end. Tags rise
 * from pass to pass, so what an earlier one left reads as not ready.
 */
final class SweepKernels {
    private static final int FIRST_START_ROW = 1;
    private static final int FIRST_STATE_ROW = FIRST_START_ROW + Long.BYTES;
    private static final long TAG = 1L << 56;

    private SweepKernels() {}

    static long tableLength(long tiles) {
        return (FIRST_STATE_ROW + tiles) * DIGITS;
    }

    @BlockSize(THREADS)
    static void count(Pass first, long runLength, LongView table) {
        long start = Gpu.blockIdX() * runLength;
        long end = Math.min(start + runLength, first.length());
        int[][] counts = TileKernels.histograms(first, first.keys().words() * Integer.BYTES, start, end);
        for (int pass = 0; pass < counts.length; pass++) {
            Gpu.atomicAdd(table, cell(FIRST_START_ROW + pass), Tile.lowerDigits(counts[pass][Gpu.threadIdX()]));
        }
    }

    @BlockSize(THREADS)
    static void move(Tiling tiling, Pass pass, LongView table) {
        // Blocks start in any order, and may wait only for those that have started.
        int[] ticket = Gpu.sharedInts(1);
        if (Gpu.threadIdX() == 0) {
            ticket[0] = (int) Gpu.atomicAdd(table, pass.number(), 1);
        }
        Gpu.barrier();
        int number = ticket[0];
        long state = cell(FIRST_STATE_ROW + number);
        long counted = (2L * pass.number() + 1) * TAG;
        long placed = counted + TAG;

        var tile = new Tile(tiling, pass, (long) number * tiling.size());
        int count = tile.count();
        if (number > 0) {
            Gpu.atomicSet(table, state, counted + count);
        }
        int slot = tile.stage(count);
        long place = number > 0 ? lookBack(table, state, counted) : table.get(cell(FIRST_START_ROW + pass.number()));
        Gpu.atomicSet(table, state, placed + place + count);
        tile.write(place - slot);
    }

    /** Adds up the states before one, back to the nearest that holds a place. The first tile's is never anything else. */
    private static long lookBack(LongView table, long own, long counted) {
        long sum = 0;
        long at = own - DIGITS;
        long state;
        do {
            state = Gpu.atomicGet(table, at);
            if (state >= counted) {
                sum += state & (TAG - 1);
                at -= DIGITS;
            }
        } while (state < counted + TAG);
        return sum;
    }

    private static long cell(long row) {
        return row * DIGITS + Gpu.threadIdX();
    }
}
