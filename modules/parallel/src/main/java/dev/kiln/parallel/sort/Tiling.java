package dev.kiln.parallel.sort;

import static dev.kiln.parallel.sort.Order.DIGITS;

import dev.kiln.runtime.DeviceInfo;

/**
 * The shape of a tile, which its kernels are compiled for. A tile is {@link #STRIPS} strips of consecutive keys. Some
 * adjacent lanes of one subgroup walk a strip together, a row at a time.
 *
 * @param width the lanes that walk a strip
 * @param rows the rows of a strip
 * @param batch the rows that a lane loads at once, which divides {@code rows}
 */
record Tiling(int width, int rows, int batch) {
    /** A block has a thread for each digit. */
    static final int THREADS = DIGITS;

    /** A mask of a strip's lanes shares a word with a place in the tile. */
    static final int MAX_WIDTH = Short.SIZE;

    static final int STRIPS = THREADS / MAX_WIDTH;

    /** The shared memory that a tile needs beside its keys and values, rounded up. */
    private static final int TABLE_BYTES = 20 << 10;

    /** These two were the best, or within 3% of it, for each width of key and value on an H200. */
    private static final int MAX_ROWS = 32;

    private static final int BATCH = 8;

    /** @param words the 32-bit words of a key and its value */
    static Tiling of(DeviceInfo device, int words) {
        int width = Math.min(device.subgroupSize(), MAX_WIDTH);
        // A longer tile writes fewer parts of cache lines, but two blocks must fit, so that one works while the other
        // waits.
        int bytes = Math.max(device.maxSharedBytes() / 2, 32 << 10) - TABLE_BYTES;
        int rows = Math.min(bytes / (STRIPS * width * words * Integer.BYTES), MAX_ROWS);
        // With the usual batch, a full tile of long keys spills a register.
        int batch = words == 2 && rows == MAX_ROWS ? 2 * BATCH : Math.min(rows, BATCH);
        return new Tiling(width, rows - rows % batch, batch);
    }

    /** Returns the keys in a tile. */
    int size() {
        return STRIPS * rows * width;
    }
}
