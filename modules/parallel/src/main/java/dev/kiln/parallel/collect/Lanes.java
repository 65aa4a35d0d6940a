package dev.kiln.parallel.collect;

import dev.kiln.gpu.Gpu;
import java.util.function.BinaryOperator;

/** Scans across a subgroup. The operator sees only neighbouring runs of lanes, in order, so it may throw on anything else. */
public final class Lanes {
    private Lanes() {}

    /** Returns the inclusive scan, where the lanes that take part are the first ones of the subgroup. */
    public static <T> T scanLeading(T value, BinaryOperator<T> operator) {
        T total = value;
        for (int distance = 1; distance < Gpu.subgroupSize(); distance *= 2) {
            T earlier = Held.shuffleUp(total, distance);
            if (Gpu.laneId() >= distance) {
                total = operator.apply(earlier, total);
            }
        }
        return total;
    }

    /** Returns the inclusive scan over any set of lanes, which is given as a ballot. */
    public static <T> T scan(long lanes, T value, BinaryOperator<T> operator) {
        T total = Held.present(value);
        if ((lanes & (lanes + 1)) == 0) {
            return scanLeading(total, operator);
        }
        // Each lane points at the last one that its total lacks, and jumps twice as far in each round.
        int missing = previous(lanes);
        for (int covered = 1; covered < Gpu.subgroupSize(); covered *= 2) {
            int source = missing < 0 ? Gpu.laneId() : missing;
            T earlier = Held.shuffle(total, source);
            int further = Gpu.shuffle(missing, source);
            if (missing >= 0) {
                total = operator.apply(earlier, total);
                missing = further;
            }
        }
        return total;
    }

    /** Returns what the lane before this one has, or {@code first} where there is none. */
    public static <T> T shift(long lanes, T value, T first) {
        int previous = previous(lanes);
        T shifted = Held.shuffle(value, Math.max(previous, 0));
        return previous < 0 ? first : shifted;
    }

    /** Returns the highest lane of a ballot, or -1 if it is empty. */
    public static int last(long lanes) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(lanes);
    }

    private static int previous(long lanes) {
        return last(lanes & ((1L << Gpu.laneId()) - 1));
    }
}
