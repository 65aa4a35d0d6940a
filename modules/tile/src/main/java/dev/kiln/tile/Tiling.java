package dev.kiln.tile;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.ElementType;
import java.util.List;

/** The part of a product's result that one block works out, and how much of the depth it takes at a step. */
record Tiling(int rows, int columns, int depth, int stages, int threads, int together) {
    Tiling(int r, int c, int d) { this(r,c,d,4,0,16); }
    /** Largest first. Their depths are in bytes. */
    private static final List<Tiling> FOR_LARGE_MEMORY =
            List.of(new Tiling(128, 256, 128), new Tiling(128, 128, 128), new Tiling(64, 64, 128));

    private static final List<Tiling> FOR_SMALL_MEMORY = List.of(new Tiling(128, 128, 64), new Tiling(64, 64, 64));

    /** A thread's row of sums stays in a CPU's registers. */
    private static final Tiling FOR_CPU = new Tiling(32, 64, 64);

    private static final int LARGE_MEMORY = 160 << 10;

    static Tiling of(DeviceInfo device, ElementType factors, Matrix result, boolean hasFunction) {
        if (System.getProperty("T") != null) { int[] v = java.util.Arrays.stream(System.getProperty("T").replace("n","").split(",")).mapToInt(Integer::parseInt).toArray(); return new Tiling(v[0],v[1],v[2],v[3],v[4],v[5]); }
        if (device.driver().equals("host") || device.driver().equals("jvm")) {
            return FOR_CPU;
        }
        List<Tiling> choices = device.maxSharedBytes() >= LARGE_MEMORY ? FOR_LARGE_MEMORY : FOR_SMALL_MEMORY;
        Tiling chosen = choices.getLast();
        for (Tiling larger : choices.reversed()) {
            // Larger tiles move less, if they keep most multiprocessors busy and are not mostly beyond the edges.
            boolean busy = 4 * larger.tilesIn(result) >= 3L * device.multiprocessors();
            if (busy && 2L * result.rows() > larger.rows && 2L * result.columns() > larger.columns) {
                chosen = larger;
            }
        }
        return new Tiling(chosen.rows, chosen.columns, chosen.depth / factors.size());
    }

    boolean fillsMultiprocessor() { return rows * columns == 128 * 256 && !System.getProperty("T","").endsWith(",n0"); }
    long tilesIn(Matrix result) {
        return (long) result.planes() * Math.ceilDiv(result.rows(), rows) * Math.ceilDiv(result.columns(), columns);
    }
}
