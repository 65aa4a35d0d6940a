package dev.kiln.runtime.launch;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.memory.Shape;

/** A grid worked out for one kernel, and checked against its limits and its device's. */
final class Geometry {
    private static final int USUAL_BLOCK = 256;

    int gridX;
    int gridY;
    int gridZ;
    int blockX;
    int blockY;
    int blockZ;
    int sharedBytes;

    boolean isEmpty() {
        return gridX == 0 || gridY == 0 || gridZ == 0;
    }

    String grid() {
        return GridRequest.triple(gridX, gridY, gridZ);
    }

    String block() {
        return GridRequest.triple(blockX, blockY, blockZ);
    }

    void copy(Geometry from) {
        gridX = from.gridX;
        gridY = from.gridY;
        gridZ = from.gridZ;
        blockX = from.blockX;
        blockY = from.blockY;
        blockZ = from.blockZ;
        sharedBytes = from.sharedBytes;
    }

    /** Changes nothing if the grid is refused. */
    void set(GridRequest grid, Entrypoint kernel) {
        int[] required = kernel.requiredBlock;
        int x = 1;
        int y = 1;
        int z = 1;
        if (grid.blockX() != 0) {
            x = grid.blockX();
            y = grid.blockY();
            z = grid.blockZ();
        } else if (required != null) {
            x = required[0];
            y = required[1];
            z = required[2];
        } else if (grid.countsThreads()) {
            int threads = Math.min(USUAL_BLOCK, kernel.maxThreads);
            z = grid.z() > 1 && threads >= 64 ? 4 : 1;
            y = grid.y() > 1 ? Math.max(1, threads / (z > 1 ? 32 : 16)) : 1;
            x = threads / (y * z);
        }
        checkBlock(kernel, x, y, z);
        kernel.checkSharedBytes(grid.sharedBytes());
        DeviceInfo device = kernel.module.device().info;
        int blocksX = blocks(grid, 0, grid.x(), x, device);
        int blocksY = blocks(grid, 1, grid.y(), y, device);
        gridZ = blocks(grid, 2, grid.z(), z, device);
        gridY = blocksY;
        gridX = blocksX;
        blockX = x;
        blockY = y;
        blockZ = z;
        sharedBytes = grid.sharedBytes();
    }

    private static void checkBlock(Entrypoint kernel, int x, int y, int z) {
        int[] required = kernel.requiredBlock;
        if (required != null && (x != required[0] || y != required[1] || z != required[2])) {
            throw new IllegalArgumentException(kernel.signature.name() + " requires blocks of "
                    + GridRequest.triple(required[0], required[1], required[2]) + " threads, not "
                    + GridRequest.triple(x, y, z));
        }
        if (Shape.times((long) x * y, z) > kernel.maxThreads) {
            throw new IllegalArgumentException(
                    "a block of " + kernel.signature.name() + " has at most " + kernel.maxThreads + " threads on "
                            + kernel.module.device().info.id() + ", not " + GridRequest.triple(x, y, z));
        }
    }

    private static int blocks(GridRequest grid, int axis, long extent, int block, DeviceInfo device) {
        long blocks = grid.countsThreads() && block > 1 ? Math.ceilDiv(extent, block) : extent;
        if (block > device.maxBlock(axis)) {
            throw beyond(grid, axis, block, "threads in a block", device.maxBlock(axis), device);
        }
        if (blocks > device.maxGrid(axis)) {
            throw beyond(grid, axis, blocks, "blocks", device.maxGrid(axis), device);
        }
        if (blocks * block > device.maxThreadsPerAxis()) {
            throw beyond(grid, axis, blocks * block, "threads", device.maxThreadsPerAxis(), device);
        }
        return (int) blocks;
    }

    private static IllegalArgumentException beyond(
            GridRequest grid, int axis, long count, String what, long most, DeviceInfo device) {
        return new IllegalArgumentException("the grid (" + grid + ") has " + count + " " + what + " along "
                + "xyz".charAt(axis) + ", but " + device.id() + " allows " + most);
    }
}
