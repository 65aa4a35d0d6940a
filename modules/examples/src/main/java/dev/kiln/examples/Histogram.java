package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import java.nio.charset.StandardCharsets;

/** Counts each byte value. A block counts in shared memory, so that few atomics reach global memory. */
public final class Histogram {
    /** The number of bins, and of threads in a block. */
    public static final int BINS = 256;

    private static final int MAX_BLOCKS = 2048;

    private Histogram() {}

    /** The kernel, which adds to the counts. */
    @BlockSize(BINS)
    public static void count(byte[] data, int[] counts) {
        int[] bins = Gpu.sharedInts(BINS);
        int t = Gpu.threadIdX();
        bins[t] = 0;
        Gpu.barrier();
        for (int i = Gpu.globalIdX(); i < data.length; i += Gpu.globalSizeX()) {
            Gpu.atomicAdd(bins, data[i] & 0xff, 1);
        }
        Gpu.barrier();
        Gpu.atomicAdd(counts, t, bins[t]);
    }

    /** Returns the grid for this many bytes. */
    public static Grid grid(int length) {
        return Grid.blocks(Math.min(Math.ceilDiv(length, BINS), MAX_BLOCKS));
    }

    /** Returns how often each unsigned value occurs. */
    public static int[] run(Device device, byte[] bytes) {
        try (var data = device.upload(bytes);
                var counts = device.upload(new int[BINS])) {
            device.kernel(Histogram::count).launch(grid(bytes.length), data, counts);
            return counts.toIntArray();
        }
    }

    /** Prints how often a letter occurs in a word. */
    public static void main(String[] args) {
        try (var device = Kiln.defaultDevice()) {
            int[] counts = run(device, "mississippi".getBytes(StandardCharsets.US_ASCII));
            System.out.println("mississippi has " + counts['s'] + " of the letter s");
        }
    }
}
