package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.runtime.DeviceInfo;

/**
 * The shape of a tile, which its kernels are compiled for.
 *
 * @param width the lanes of a subgroup
 * @param rows how many keys each lane ranks
 */
record Tiling(int width, int rows, int batch, int mode, int window, int keep, int perSm) {
    /** A block has a thread for each digit. */
    static final int THREADS = DIGITS;

    static @org.jspecify.annotations.Nullable Tiling override;

    static Tiling of(DeviceInfo device, int words) {
        return override != null ? override : new Tiling(device.subgroupSize(), 8, 4, 0, 4, 0, 8);
    }

    /** Returns how many subgroups rank keys. Each needs a counter for every digit, so narrow ones do not all take part. */
    int strips() {
        return Math.min(THREADS / width, 8);
    }

    /** Returns the keys in a tile. */
    int size() {
        return strips() * rows * width;
    }
}
