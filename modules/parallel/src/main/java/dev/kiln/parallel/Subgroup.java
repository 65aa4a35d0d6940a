package dev.kiln.parallel;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Held;
import dev.kiln.parallel.collect.Lanes;
import java.util.function.BinaryOperator;

/**
 * Collectives across a subgroup, for kernels. Like a ballot, each spans the lanes that reach it by the same path, so it
 * may stand in a branch, after other lanes have returned, or in a block's short last subgroup.
 *
 * <p>A value is a primitive, or a record of primitives, enums and such records, and is not null. The operator must be
 * associative. It need not commute: lanes are combined in their order. It must not use a collective or a barrier itself.
 *
 * @see Gpu#subgroupBarrier()
 * @see Gpu#match(int)
 */
public final class Subgroup {
    private Subgroup() {}

    /** Returns to every lane the combination of all the lanes' values. */
    public static <T> T reduce(T value, BinaryOperator<T> operator) {
        long lanes = Gpu.ballot(true);
        return Held.shuffle(Lanes.scan(lanes, value, operator), Lanes.last(lanes));
    }

    /** Returns the combination of the earlier lanes' values and this lane's. */
    public static <T> T scan(T value, BinaryOperator<T> operator) {
        return Lanes.scan(Gpu.ballot(true), value, operator);
    }

    /** Returns the combination of the earlier lanes' values, which for the first lane is the identity. */
    public static <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
        long lanes = Gpu.ballot(true);
        return Lanes.shift(lanes, Lanes.scan(lanes, value, operator), identity);
    }

    /** Returns the value of the first lane that takes part. */
    public static <T> T broadcast(T value) {
        return Held.shuffle(Held.present(value), Long.numberOfTrailingZeros(Gpu.ballot(true)));
    }

    /** Returns the value of the given lane, which must take part. */
    public static <T> T broadcast(T value, int lane) {
        long lanes = Gpu.ballot(true);
        if (lane < 0 || lane >= Long.SIZE || (lanes >>> lane & 1) == 0) {
            throw new IllegalArgumentException(
                    "the lane to broadcast from does not reach this call. Name one that takes the same path");
        }
        return Held.shuffle(Held.present(value), lane);
    }
}
