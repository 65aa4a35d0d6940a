package dev.kiln.bench;

import dev.kiln.examples.MonteCarlo.Option;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;

/** Kernels for what the examples leave to {@code dev.kiln.parallel}, so that nvcc can be given the very same algorithm. */
final class HandWrittenKernels {
    /** The threads in a block, and the bins of the histogram. */
    static final int BLOCK = 256;

    private HandWrittenKernels() {}

    /** Adds the values to {@code total[0]}: within each thread, then by shuffles, in shared memory, and by atomics. */
    @BlockSize(BLOCK)
    public static void sum(float[] values, float[] total) {
        float sum = 0;
        for (int i = Gpu.globalIdX(); i < values.length; i += Gpu.globalSizeX()) {
            Gpu.unroll(4); // Several loads at a time keep the memory busy.
            sum += values[i];
        }
        for (int delta = Gpu.subgroupSize() / 2; delta > 0; delta /= 2) {
            sum += Gpu.shuffleDown(sum, delta);
        }
        float[] sums = Gpu.sharedFloats(BLOCK);
        if (Gpu.laneId() == 0) {
            sums[Gpu.threadIdX() / Gpu.subgroupSize()] = sum;
        }
        Gpu.barrier();
        if (Gpu.threadIdX() == 0) {
            for (int subgroup = 1; subgroup < BLOCK / Gpu.subgroupSize(); subgroup++) {
                sum += sums[subgroup];
            }
            Gpu.atomicAdd(total, 0, sum);
        }
    }

    /** Scans each block's part, and stores that part's total. */
    @BlockSize(BLOCK)
    public static void scanBlocks(int[] values, int[] totals) {
        int[] sums = Gpu.sharedInts(BLOCK);
        int i = Gpu.globalIdX();
        int t = Gpu.threadIdX();
        int sum = i < values.length ? values[i] : 0;
        for (int distance = 1; distance < BLOCK; distance *= 2) {
            sums[t] = sum;
            Gpu.barrier();
            if (t >= distance) {
                sum += sums[t - distance];
            }
            Gpu.barrier();
        }
        if (i < values.length) {
            values[i] = sum;
        }
        if (t == BLOCK - 1) {
            totals[Gpu.blockIdX()] = sum;
        }
    }

    /** Adds to each part the scanned total of the parts before it. */
    @BlockSize(BLOCK)
    public static void addTotals(int[] values, int[] totals) {
        int i = Gpu.globalIdX();
        if (Gpu.blockIdX() > 0 && i < values.length) {
            values[i] += totals[Gpu.blockIdX() - 1];
        }
    }

    /** Adds to the count of each byte value. A block counts in shared memory first. */
    @BlockSize(BLOCK)
    public static void count(byte[] data, int[] counts) {
        int[] bins = Gpu.sharedInts(BLOCK);
        int t = Gpu.threadIdX();
        bins[t] = 0;
        Gpu.barrier();
        for (int i = Gpu.globalIdX(); i < data.length; i += Gpu.globalSizeX()) {
            Gpu.atomicAdd(bins, data[i] & 0xff, 1);
        }
        Gpu.barrier();
        Gpu.atomicAdd(counts, t, bins[t]);
    }

    /** Each thread sums the payoffs of its own paths. */
    public static void simulate(Option option, long seed, int paths, float[] sums) {
        int i = Gpu.globalIdX();
        if (i < sums.length) {
            float sum = 0;
            for (int path = 0; path < paths; path++) {
                sum += option.payoff(Gpu.randomGaussian(seed, (long) i * paths + path));
            }
            sums[i] = sum;
        }
    }
}
