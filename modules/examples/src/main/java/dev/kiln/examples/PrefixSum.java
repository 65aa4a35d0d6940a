package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import java.util.Arrays;

/** Replaces each element with the sum of all up to it. Each block scans its part, and the blocks' totals are scanned in turn. */
public final class PrefixSum {
    /** The threads in a block. */
    public static final int BLOCK = 256;

    private PrefixSum() {}

    /** The first kernel, which scans each block's part and stores that part's total. */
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

    /** The second kernel, which adds to each part the scanned total of the parts before it. */
    @BlockSize(BLOCK)
    public static void addTotals(int[] values, int[] totals) {
        int i = Gpu.globalIdX();
        if (Gpu.blockIdX() > 0 && i < values.length) {
            values[i] += totals[Gpu.blockIdX() - 1];
        }
    }

    /** Returns the running sums. */
    public static int[] run(Device device, int[] numbers) {
        try (var values = device.upload(numbers)) {
            scan(device, values);
            return values.toIntArray();
        }
    }

    private static void scan(Device device, Buffer values) {
        long blocks = Math.ceilDiv(values.length(), BLOCK);
        Grid grid = Grid.blocks(blocks);
        try (var totals = device.allocate(ElementType.I32, blocks)) {
            device.kernel(PrefixSum::scanBlocks).launch(grid, values, totals);
            if (blocks > 1) {
                scan(device, totals);
                device.kernel(PrefixSum::addTotals).launch(grid, values, totals);
            }
        }
    }

    /** Prints the first triangular numbers. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            System.out.println(Arrays.toString(run(device, new int[] {1, 2, 3, 4, 5, 6, 7, 8})));
        }
    }
}
