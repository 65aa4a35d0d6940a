package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;
import dev.kiln.parallel.collect.Lanes;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;

/**
 * What comes before a block's tile, by Merrill and Garland's decoupled look-back. A tile publishes its own total at once, and
 * then reads back through the earlier tiles until it meets one that already knows the total up to its end.
 *
 * @param states a counter of tickets, and then each tile's value, with its state beside each 32 bits so that no fence
 *     is needed
 */
record LookBack<T>(LongView states, Monoid<T> monoid) {
    private static final long OWN = 1;
    private static final long UP_TO_END = 2;

    static <T> LookBack<T> queue(Stream stream, Scratch scratch, int blocks, Monoid<T> monoid) {
        long length = 1 + (long) blocks * monoid.kind.words();
        return new LookBack<>(
                scratch.allocate(ElementType.I64, length).fill(0, stream).longs(), monoid);
    }

    /** Returns the number of the block's tile. Blocks need not start in order, but one that has a ticket has started. */
    int claim() {
        int[] ticket = Gpu.sharedInts(1);
        if (Gpu.threadIdX() == 0) {
            ticket[0] = (int) Gpu.atomicAdd(states, 0, 1);
        }
        Gpu.barrier();
        return ticket[0];
    }

    /** Returns what comes before a tile, given its own total. It is a barrier. */
    T before(int tile, T total) {
        var result = new Words<>(monoid.kind, Gpu.sharedInts(monoid.kind.words()));
        if (Share.subgroup() == 0) {
            if (Gpu.laneId() == 0) {
                publish(tile, OWN, total);
            }
            T before = readBack(tile);
            if (Gpu.laneId() == 0) {
                publish(tile, UP_TO_END, monoid.add(before, total));
                result.set(0, before);
            }
        }
        Gpu.barrier();
        return result.get(0);
    }

    private void publish(int tile, long state, T value) {
        long bits = monoid.kind.low(value);
        for (int word = 0; word < monoid.kind.words(); word++) {
            Gpu.atomicSet(
                    states, place(tile) + word, state << 32 | Integer.toUnsignedLong((int) (bits >>> (32 * word))));
        }
    }

    /** Each lane reads one tile of a window, which moves back until it holds a total up to some tile's end. */
    private T readBack(int tile) {
        T before = monoid.identity;
        long complete = 0;
        for (int end = tile; complete == 0; end -= Gpu.subgroupSize()) {
            int other = end - Gpu.subgroupSize() + Gpu.laneId();
            long state = UP_TO_END;
            T value = monoid.identity;
            if (other >= 0) {
                long low;
                long high;
                do {
                    low = Gpu.atomicGet(states, place(other));
                    high = monoid.kind.words() == 1 ? low : Gpu.atomicGet(states, place(other) + 1);
                    state = low >>> 32;
                } while (state == 0 || state != high >>> 32);
                value = monoid.kind.of(Integer.toUnsignedLong((int) low) | high << 32, 0);
            }
            complete = Gpu.ballot(state == UP_TO_END);
            T counted = Gpu.laneId() >= Lanes.last(complete) ? value : monoid.identity;
            before = monoid.add(TileTotals.ofLastLane(Lanes.scanLeading(counted, monoid.operator)), before);
        }
        return before;
    }

    private long place(int tile) {
        return 1 + (long) tile * monoid.kind.words();
    }
}
