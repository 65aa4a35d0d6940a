package dev.kiln.tile;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.ElementType;
import dev.kiln.tile.form.Ring;
import java.util.List;

/**
 * The part of a product's result that a block works out at once, and how much of the depth it takes at a step.
 *
 * @param persistent whether there is a block for each multiprocessor, which takes several tiles
 */
record Tiling(int rows, int columns, int depth, boolean persistent) {
    /** A tile's sizes, with its depth in bytes. */
    private record Size(int rows, int columns, int depthBytes) {
        Tiling of(ElementType factors, boolean persistent) {
            // With no matrix unit to share them, a thread that holds more rows loads each column less often.
            return factors == ElementType.F32
                    ? new Tiling(columns, rows, depthBytes / Float.BYTES, persistent)
                    : new Tiling(rows, columns, depthBytes / factors.size(), persistent);
        }
    }

    /** A block with this one takes a whole multiprocessor. */
    private static final Size LARGEST = new Size(128, 256, 128);

    // Each list starts with its smallest.
    private static final List<Size> FOR_LARGE_MEMORY = List.of(new Size(64, 64, 128), new Size(128, 128, 128), LARGEST);
    private static final List<Size> FOR_SMALL_MEMORY = List.of(new Size(64, 64, 64), new Size(128, 128, 64));

    /** A thread's row of sums stays in a CPU's registers. */
    private static final Tiling FOR_CPU = new Tiling(32, 64, 64, false);

    private static final int LARGE_MEMORY = 200 << 10;

    /** @param slowLoads whether the threads must gather a factor, for which the largest tile leaves too few registers */
    static Tiling of(DeviceInfo device, ElementType factors, Matrix result, boolean slowLoads) {
        if (!device.isGpu()) {
            return FOR_CPU;
        }
        List<Size> sizes = device.maxSharedBytes() >= LARGE_MEMORY && !slowLoads ? FOR_LARGE_MEMORY : FOR_SMALL_MEMORY;
        Size chosen = sizes.getFirst();
        for (Size larger : sizes) {
            // Larger tiles move less, if they keep most multiprocessors busy and are not mostly beyond the edges.
            Tiling tile = larger.of(factors, false);
            boolean busy = 4 * tile.tilesIn(result) >= 3L * device.multiprocessors();
            if (busy && 2L * result.rows() > tile.rows && 2L * result.columns() > tile.columns) {
                chosen = larger;
            }
        }
        boolean several = chosen.of(factors, false).tilesIn(result) > device.multiprocessors();
        return chosen.of(factors, chosen.equals(LARGEST) && several);
    }

    /** The largest tile's fourth step in flight would only delay its first. */
    int stages() {
        return rows * columns == LARGEST.rows * LARGEST.columns ? 3 : Ring.MAX_SLOTS;
    }

    long tilesIn(Matrix result) {
        return (long) result.planes() * Math.ceilDiv(result.rows(), rows) * Math.ceilDiv(result.columns(), columns);
    }
}
