package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;

/**
 * A thread's items in a stretch that its subgroup takes. In each round the lanes have {@link #WIDTH} neighbours each, in
 * order, so accesses are both wide and coalesced, and a scan needs no transposing.
 *
 * @param first the index of the thread's first item
 * @param count how many of its items there are elements for
 */
public record Share(long first, int count) {
    static final int THREADS = 256;
    static final int WIDTH = 4;
    static final int ROUNDS = 4;
    static final int ITEMS = WIDTH * ROUNDS;

    /** The elements that a block holds at once. */
    public static final int TILE = THREADS * ITEMS;

    /** Takes the index where the subgroup's shares start, and that where all elements end. */
    static Share of(long start, long end) {
        long first = start + (long) Gpu.laneId() * WIDTH;
        int left = (int) Math.min(Math.max(end - first, 0), subgroupItems());
        return new Share(first, left / roundItems() * WIDTH + Math.min(left % roundItems(), WIDTH));
    }

    /** Returns the length of each subgroup's part of a block's span. */
    static int stretch(long span) {
        return (int) span / subgroups();
    }

    static long stretchStart(long spanStart, long span) {
        return spanStart + (long) subgroup() * stretch(span);
    }

    static int subgroup() {
        return Gpu.threadIdX() / Gpu.subgroupSize();
    }

    static int subgroups() {
        return THREADS / Gpu.subgroupSize();
    }

    static int subgroupItems() {
        return Gpu.subgroupSize() * ITEMS;
    }

    long index(int item) {
        return first + (item / WIDTH * roundItems() + item % WIDTH);
    }

    boolean has(int item) {
        return item < count;
    }

    /** Returns whether it has every item of an item's round, which is then one wide access. */
    boolean hasRoundOf(int item) {
        return has(item / WIDTH * WIDTH + WIDTH - 1);
    }

    /** Returns the items of the round in which the elements end. Code for that one round is far smaller than for each. */
    int rest() {
        return count % WIDTH;
    }

    long restIndex() {
        return index(count - rest());
    }

    private static int roundItems() {
        return WIDTH * Gpu.subgroupSize();
    }
}
