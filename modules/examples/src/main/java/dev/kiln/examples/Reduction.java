package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import java.util.Arrays;

/** Sums an array: within each thread, then each subgroup by shuffles, each block in shared memory, and last by atomics. */
public final class Reduction {
    /** The threads in a block. */
    public static final int BLOCK = 256;

    private static final int MAX_BLOCKS = 2048;

    private Reduction() {}

    /** The kernel, which adds the values to {@code total[0]}. */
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

    /** Returns the grid for this many values. */
    public static Grid grid(int length) {
        return Grid.blocks(Math.min(Math.ceilDiv(length, 4 * BLOCK), MAX_BLOCKS));
    }

    /** Returns the sum. */
    public static float run(Device device, float[] numbers) {
        try (var values = device.upload(numbers);
                var total = device.upload(new float[1])) {
            device.kernel(Reduction::sum).launch(grid(numbers.length), values, total);
            return total.toFloatArray()[0];
        }
    }

    /** Prints the sum of a million halves. */
    public static void main(String[] args) {
        float[] halves = new float[1_000_000];
        Arrays.fill(halves, 0.5f);
        try (var device = Kiln.defaultDevice()) {
            System.out.println(run(device, halves));
        }
    }
}
