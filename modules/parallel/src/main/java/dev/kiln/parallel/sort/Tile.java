package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;
import static dev.kiln.parallel.sort.Order.DIGIT_BITS;
import static dev.kiln.parallel.sort.Tiling.THREADS;

import dev.kiln.gpu.Gpu;

final class Tile {
    private final Tiling tiling;
    private final Pass pass;
    private final long first;
    private final int valid;
    private final int[][] counters;
    private final int[][] masks;
    private final int[][] stagedKeys;
    private final int[][] stagedValues;
    private final int thread = Gpu.threadIdX();
    private final int strip;
    private final int lane;
    private final long[] kept;

    Tile(Tiling tiling, Pass pass, long first) {
        this.tiling = tiling;
        this.pass = pass;
        this.first = first;
        valid = (int) Math.min(tiling.size(), pass.length() - first);
        counters = Gpu.sharedInts(tiling.strips(), DIGITS);
        masks = Gpu.sharedInts(tiling.mode() == 2 ? tiling.strips() : 0, DIGITS);
        stagedKeys = Gpu.sharedInts(pass.keys().words(), tiling.size());
        stagedValues = Gpu.sharedInts(pass.values().words(), tiling.size());
        strip = thread / tiling.width();
        lane = thread % tiling.width();
        kept = new long[tiling.rows()];
    }

    int count() {
        for (int s = 0; s < tiling.strips(); s++) {
            counters[s][thread] = 0;
            if (tiling.mode() == 2) masks[s][thread] = 0;
        }
        if (ranks()) read(pass.keys(), 0, kept);
        Gpu.barrier();
        if (ranks()) {
            for (long key : kept) {
                Gpu.atomicAdd(counters[strip], pass.digit(key), 1);
            }
        }
        Gpu.barrier();
        int count = 0;
        for (int s = 0; s < tiling.strips(); s++) {
            count += counters[s][thread];
        }
        return count;
    }

    private boolean ranks() {
        return tiling.strips() * tiling.width() == THREADS || strip < tiling.strips();
    }

    private void read(Column column, int row, long[] into) {
        int own = (strip * tiling.rows() + row) * tiling.width() + lane;
        if (valid == tiling.size()) {
            for (int i = 0; i < into.length; i++) {
                into[i] = column.read(first + own + (long) i * tiling.width());
            }
        } else {
            for (int i = 0; i < into.length; i++) {
                int at = own + i * tiling.width();
                into[i] = at < valid ? column.read(first + at) : pass.order().last();
            }
        }
    }

    int stage(int count) {
        int start = (int) lowerDigits(tiling, count);
        int next = start;
        for (int s = 0; s < tiling.strips(); s++) {
            int own = counters[s][thread];
            counters[s][thread] = next;
            next += own;
        }
        Gpu.barrier();
        if (ranks()) {
            if (tiling.keep() != 0) {
                long[] values = new long[tiling.rows()];
                read(pass.values(), 0, values);
                rank(kept, values);
            } else {
                for (int row = 0; row < tiling.rows(); row += tiling.batch()) {
                    Gpu.unroll(1);
                    long[] keys = new long[tiling.batch()];
                    long[] values = new long[tiling.batch()];
                    read(pass.keys(), row, keys);
                    read(pass.values(), row, values);
                    rank(keys, values);
                }
            }
        }
        return start;
    }

    private void rank(long[] keys, long[] values) {
        for (int i = 0; i < keys.length; i++) {
            int digit = pass.digit(keys[i]);
            long peers;
            if (tiling.mode() == 2) {
                Gpu.atomicOr(masks[strip], digit, 1 << lane);
                Gpu.subgroupBarrier();
                peers = masks[strip][digit] & 0xffffffffL;
            } else peers = tiling.mode() == 1 ? Gpu.match(digit) : peers(digit);
            int slot = counters[strip][digit] + Long.bitCount(peers & ((1L << lane) - 1));
            Gpu.subgroupBarrier();
            if ((peers & (-2L << lane)) == 0) {
                counters[strip][digit] = slot + 1;
                if (tiling.mode() == 2) masks[strip][digit] = 0;
            }
            Gpu.subgroupBarrier();
            put(stagedKeys, slot, keys[i]);
            put(stagedValues, slot, values[i]);
        }
    }

    private long peers(int digit) {
        long others = 0;
        for (int bit = 0; bit < DIGIT_BITS; bit++) {
            Gpu.unroll();
            boolean set = (digit & (1 << bit)) != 0;
            others |= Gpu.ballot(set) ^ (set ? -1 : 0);
        }
        return ~others & (-1L >>> (Long.SIZE - tiling.width()));
    }

    void write(long offset) {
        long[] offsets = Gpu.sharedLongs(DIGITS);
        offsets[thread] = offset;
        Gpu.barrier();
        if (tiling.keep() != 2 && valid == tiling.size() && tiling.size() % (THREADS * 4) == 0) {
            for (int from = 0; from < tiling.size(); from += 4 * THREADS) {
                long[] keys = new long[4];
                long[] values = new long[4];
                long[] places = new long[4];
                for (int i = 0; i < 4; i++) {
                    int slot = from + i * THREADS + thread;
                    keys[i] = take(stagedKeys, slot);
                    values[i] = take(stagedValues, slot);
                    places[i] = offsets[pass.digit(keys[i])] + slot;
                }
                for (int i = 0; i < 4; i++) {
                    pass.keys().write(places[i], keys[i]);
                    pass.values().write(places[i], values[i]);
                }
            }
            return;
        }
        for (int slot = thread; slot < valid; slot += THREADS) {
            long key = take(stagedKeys, slot);
            long place = offsets[pass.digit(key)] + slot;
            pass.keys().write(place, key);
            pass.values().write(place, take(stagedValues, slot));
        }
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

    static long lowerDigits(Tiling tiling, long count) {
        long[] totals = Gpu.sharedLongs(THREADS / tiling.width());
        int lane = Gpu.threadIdX() % tiling.width();
        int subgroup = Gpu.threadIdX() / tiling.width();
        long sum = count;
        for (int distance = 1; distance < tiling.width(); distance *= 2) {
            long below = Gpu.shuffleUp(sum, distance);
            sum += lane >= distance ? below : 0;
        }
        if (lane == tiling.width() - 1) {
            totals[subgroup] = sum;
        }
        Gpu.barrier();
        for (int s = 0; s < totals.length; s++) {
            sum += s < subgroup ? totals[s] : 0;
        }
        Gpu.barrier();
        return sum - count;
    }
}
