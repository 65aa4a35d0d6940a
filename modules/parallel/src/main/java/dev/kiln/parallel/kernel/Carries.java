package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.DeviceInfo;

/**
 * What a first pass leaves for a second. Each block has its total, which a scan turns into that of the blocks before it.
 * After those, each subgroup has the total of the subgroups before it in its block.
 */
record Carries<T>(Memory<T> memory, int blocks) {
    static <T> Carries<T> allocate(DeviceInfo device, Scratch scratch, Split split, Kind<T> kind) {
        long each = split.serial() ? 1 : 1 + Share.THREADS / device.subgroupSize();
        return new Carries<>(Memory.of(kind, Memory.allocate(scratch, kind, split.blocks() * each)), split.blocks());
    }

    void setOfBlock(T total) {
        if (Gpu.threadIdX() == 0) {
            memory.set(Gpu.blockIdX(), total);
        }
    }

    void setOfSubgroup(T before) {
        if (Gpu.laneId() == 0) {
            memory.set(subgroupPlace(), before);
        }
    }

    T reduceBlocks(Monoid<T> monoid, int from, int to) {
        T total = monoid.identity;
        for (int block = from; block < to; block++) {
            Gpu.unroll(4);
            total = monoid.add(total, memory.get(block));
        }
        return total;
    }

    /** Replaces some blocks' totals with what comes before each, and returns what comes after the last. */
    T scanBlocks(Monoid<T> monoid, T before, int from, int to) {
        T total = before;
        for (int block = from; block < to; block++) {
            T own = memory.get(block);
            memory.set(block, total);
            total = monoid.add(total, own);
        }
        return total;
    }

    T beforeBlock() {
        return memory.get(Gpu.blockIdX());
    }

    T beforeSubgroup(Monoid<T> monoid) {
        return monoid.add(beforeBlock(), memory.get(subgroupPlace()));
    }

    private long subgroupPlace() {
        return blocks + (long) Gpu.blockIdX() * Share.subgroups() + Share.subgroup();
    }
}
