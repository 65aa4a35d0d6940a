package dev.kiln.parallel;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Held;
import dev.kiln.parallel.collect.Lanes;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Collectives across a block of any size and shape, for kernels. Each is also a {@linkplain Gpu#barrier() barrier}, so
 * every thread that has not returned must reach the same call. Those that have returned are left out.
 *
 * <p>Values and operators are as for {@link Subgroup}. Threads are combined in the order of their indices, with x
 * changing fastest. The shared memory is one value and one {@code int} for each subgroup.
 */
public final class Block {
    private Block() {}

    /** Returns to every thread the combination of all the threads' values. */
    @SuppressWarnings("NullAway") // The caller's own subgroup is among them.
    public static <T> T reduce(T value, BinaryOperator<T> operator) {
        long lanes = Gpu.ballot(true);
        return combineSubgroups(lanes, Lanes.scan(lanes, value, operator), subgroups(), operator);
    }

    /** Returns the combination of the earlier threads' values and this thread's. */
    public static <T> T scan(T value, BinaryOperator<T> operator) {
        long lanes = Gpu.ballot(true);
        T inSubgroup = Lanes.scan(lanes, value, operator);
        T before = combineSubgroups(lanes, inSubgroup, subgroup(), operator);
        return before == null ? inSubgroup : operator.apply(before, inSubgroup);
    }

    /** Returns the combination of the earlier threads' values, which for the first thread is the identity. */
    public static <T> T exclusiveScan(T value, T identity, BinaryOperator<T> operator) {
        long lanes = Gpu.ballot(true);
        T inclusive = Lanes.scan(lanes, value, operator);
        T inSubgroup = Lanes.shift(lanes, inclusive, identity);
        T before = combineSubgroups(lanes, inclusive, subgroup(), operator);
        return before == null ? inSubgroup : operator.apply(before, inSubgroup);
    }

    /** Returns the value of the first thread that has not returned. */
    public static <T> T broadcast(T value) {
        return reduce(value, (first, _) -> first);
    }

    /** Returns the value of the thread with this index, which is the same for all and must not have returned. */
    public static <T> T broadcast(T value, int thread) {
        T chosen =
                combineSubgroups(thread() == thread, value, subgroups(), from -> from == thread, (first, _) -> first);
        if (chosen == null) {
            throw new IllegalArgumentException(
                    "the thread to broadcast from has returned, is not in the block, or is not the same for all."
                            + " Have every thread name the same one, which makes this call too");
        }
        return chosen;
    }

    private static <T> @Nullable T combineSubgroups(long lanes, T inclusive, int count, BinaryOperator<T> operator) {
        return combineSubgroups(Gpu.laneId() == Lanes.last(lanes), inclusive, count, _ -> true, operator);
    }

    /** Combines what the first subgroups offer, each through one thread at most, if that thread is wanted. */
    private static <T> @Nullable T combineSubgroups(
            boolean offers, T value, int count, IntPredicate wanted, BinaryOperator<T> operator) {
        var held = new Held<>(Held.present(value));
        @SuppressWarnings("unchecked") // It is the class of a Held<T>.
        Held<T>[] values = Gpu.sharedRecords(held.getClass(), subgroups());
        int[] offered = Gpu.sharedInts(subgroups());
        // Any subgroup may have returned, so each of the others clears all the flags.
        if (Gpu.laneId() == Lanes.last(Gpu.ballot(true))) {
            for (int i = 0; i < offered.length; i++) {
                Gpu.atomicSet(offered, i, 0);
            }
        }
        Gpu.barrier();
        if (offers) {
            values[subgroup()] = held;
            offered[subgroup()] = thread() + 1;
        }
        Gpu.barrier();
        T total = null;
        for (int i = 0; i < count; i++) {
            if (offered[i] != 0 && wanted.test(offered[i] - 1)) {
                total = total == null ? values[i].value() : operator.apply(total, values[i].value());
            }
        }
        Gpu.barrier();
        return total;
    }

    private static int thread() {
        return (Gpu.threadIdZ() * Gpu.blockDimY() + Gpu.threadIdY()) * Gpu.blockDimX() + Gpu.threadIdX();
    }

    private static int subgroup() {
        return thread() / Gpu.subgroupSize();
    }

    private static int subgroups() {
        return (Gpu.blockDimX() * Gpu.blockDimY() * Gpu.blockDimZ() + Gpu.subgroupSize() - 1) / Gpu.subgroupSize();
    }
}
