package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Held;

/**
 * The combination of a full block's subgroups.
 *
 * @param before that of the subgroups before this thread's
 */
record TileTotals<T>(T before, T all) {
    /** Takes the subgroup's total. It is a barrier, and a kernel calls it once. */
    static <T> TileTotals<T> of(Monoid<T> monoid, T total) {
        var totals = new Words<>(monoid.kind, Gpu.sharedInts(Share.subgroups() * monoid.kind.words()));
        if (Gpu.laneId() == 0) {
            totals.set(Share.subgroup(), total);
        }
        Gpu.barrier();
        T before = monoid.identity;
        T all = totals.get(0);
        for (int i = 1; i < Share.subgroups(); i++) {
            if (i == Share.subgroup()) {
                before = all;
            }
            all = monoid.add(all, totals.get(i));
        }
        return new TileTotals<>(before, all);
    }

    /** Returns what comes before this lane, given what comes before the subgroup and the lanes' inclusive scan. */
    static <T> T beforeLane(Monoid<T> monoid, T before, T lanes) {
        T earlier = Held.shuffleUp(lanes, 1);
        return Gpu.laneId() == 0 ? before : monoid.add(before, earlier);
    }

    static <T> T ofLastLane(T value) {
        return Held.shuffle(value, Gpu.subgroupSize() - 1);
    }
}
