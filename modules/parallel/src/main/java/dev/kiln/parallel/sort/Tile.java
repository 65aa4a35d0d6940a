package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Tiling.MAX_WIDTH;
import static dev.kiln.parallel.sort.Tiling.STRIPS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Lanes;

/**
 * The keys that a block puts in order in shared memory, so that those with one digit leave as neighbours. Every thread
 * calls {@link #count}, {@link #stage} and {@link #write} in turn, and speaks for the digit that is its own index.
 *
 * <p>The last tile is filled up with keys that sort last, and which are not written.
 */
final class Tile {
    private interface Visitor {
        void visit(long key, long value);
    }

    private final Tiling tiling;
    private final Pass pass;
    private final long first;
    private final int length;
    private final int thread = Gpu.threadIdX();
    private final int strip;
    private final int lane;

    /** A word for each strip and digit. The spare one puts the same digit of two strips in different banks. */
    private final int[][] counters = Gpu.sharedInts(STRIPS, DIGITS + 1);

    private final int[][] stagedKeys;
    private final int[][] stagedValues;

    Tile(Tiling tiling, Pass pass, long first) {
        this.tiling = tiling;
        this.pass = pass;
        this.first = first;
        length = (int) Math.min(tiling.size(), pass.length() - first);
        strip = thread / tiling.width();
        lane = thread % tiling.width();
        stagedKeys = Gpu.sharedInts(pass.keys().words(), tiling.size());
        stagedValues = Gpu.sharedInts(pass.values().words(), tiling.size());
    }

    /** Returns how many keys have this thread's digit. */
    int count() {
        for (int[] ofStrip : counters) {
            ofStrip[thread] = 0;
        }
        Gpu.barrier();
        walk(tiling.rows(), new Column.Absent(), (key, _) -> Gpu.atomicAdd(counters[strip], pass.digit(key), 1));
        Gpu.barrier();
        int count = 0;
        for (int[] ofStrip : counters) {
            count += ofStrip[thread];
        }
        return count;
    }

    /**
     * Orders the tile in shared memory, and returns the slot of the first key with this thread's digit. The keys are read
     * again, from the cache: to keep them takes so many registers that fewer blocks run at once.
     */
    int stage(int count) {
        int start = lowerDigits(count);
        int next = start;
        for (int[] ofStrip : counters) {
            int own = ofStrip[thread];
            ofStrip[thread] = next << MAX_WIDTH;
            next += own;
        }
        Gpu.barrier();
        walk(tiling.batch(), pass.values(), (key, value) -> {
            int slot = takeSlot(pass.digit(key));
            put(stagedKeys, slot, key);
            put(stagedValues, slot, value);
        });
        return start;
    }

    /**
     * Gives the lanes of a row that have one digit its next slots, in the order of the lanes. A counter's high half is the
     * next slot, and in its low half the lanes find each other, which is quicker than a match or a ballot for each bit.
     */
    private int takeSlot(int digit) {
        int[] own = counters[strip];
        int bit = 1 << lane;
        Gpu.atomicOr(own, digit, bit);
        Gpu.subgroupBarrier();
        int counter = own[digit];
        int peers = counter & ((1 << MAX_WIDTH) - 1);
        int slot = (counter >>> MAX_WIDTH) + Integer.bitCount(peers & (bit - 1));
        Gpu.subgroupBarrier();
        if (peers < 2 * bit) {
            own[digit] = (slot + 1) << MAX_WIDTH;
        }
        Gpu.subgroupBarrier();
        return slot;
    }

    /** Writes the staged keys out. One with this thread's digit goes to its slot plus the offset. */
    void write(long offset) {
        long[] offsets = Gpu.sharedLongs(DIGITS);
        offsets[thread] = offset;
        Gpu.barrier();
        for (int slot = thread; slot < length; slot += THREADS) {
            long key = take(stagedKeys, slot);
            long place = offsets[pass.digit(key)] + slot;
            pass.keys().write(place, key);
            pass.values().write(place, take(stagedValues, slot));
        }
    }

    /** Visits this lane's part of its strip, row by row. In a whole tile it loads a batch of rows at once. */
    private void walk(int batch, Column beside, Visitor visitor) {
        // Where subgroups are narrow, some threads have no strip.
        if (tiling.width() < MAX_WIDTH && strip >= STRIPS) {
            return;
        }
        int own = strip * tiling.rows() * tiling.width() + lane;
        // The ballot shows the compiler that the lanes stay together.
        if (Gpu.ballot(length < tiling.size()) != 0) {
            for (int row = 0; row < tiling.rows(); row++) {
                Gpu.unroll(1);
                int index = own + row * tiling.width();
                boolean real = index < length;
                visitor.visit(
                        real ? pass.keys().read(first + index) : pass.order().last(),
                        real ? beside.read(first + index) : 0);
            }
            return;
        }
        for (int row = 0; row < tiling.rows(); row += batch) {
            Gpu.unroll(1);
            long start = first + own + (long) row * tiling.width();
            long[] keys = new long[batch];
            long[] values = new long[batch];
            for (int i = 0; i < batch; i++) {
                keys[i] = pass.keys().read(start + (long) i * tiling.width());
                values[i] = beside.read(start + (long) i * tiling.width());
            }
            for (int i = 0; i < batch; i++) {
                visitor.visit(keys[i], values[i]);
            }
        }
    }

    /** Takes each thread's count of its digit, and returns the sum of those of lower digits. The whole block calls it. */
    static int lowerDigits(int count) {
        int[] sums = Gpu.sharedInts(THREADS);
        int sum = Lanes.scanLeading(count, Integer::sum);
        sums[Gpu.threadIdX()] = sum;
        Gpu.barrier();
        for (int last = Gpu.subgroupSize() - 1; last < THREADS; last += Gpu.subgroupSize()) {
            sum += last < Gpu.threadIdX() ? sums[last] : 0;
        }
        Gpu.barrier();
        return sum - count;
    }

    private static void put(int[][] staged, int slot, long bits) {
        for (int word = 0; word < staged.length; word++) {
            staged[word][slot] = (int) (bits >> (word * Integer.SIZE));
        }
    }

    private static long take(int[][] staged, int slot) {
        long bits = 0;
        for (int word = 0; word < staged.length; word++) {
            bits |= Integer.toUnsignedLong(staged[word][slot]) << (word * Integer.SIZE);
        }
        return bits;
    }
}
