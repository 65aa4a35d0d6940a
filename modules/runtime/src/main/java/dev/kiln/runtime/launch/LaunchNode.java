package dev.kiln.runtime.launch;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.spi.DeviceGraph;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A kernel of a driver's graph, with the sizes and arguments that the driver has for it. */
public final class LaunchNode {
    public final Entrypoint entry;
    private final int[] grid = new int[3];
    private final int[] block = new int[3];
    private final byte[] arguments;
    private int sharedBytes;
    private long faultRecord;
    private boolean added;
    private long handle;

    public LaunchNode(Entrypoint entry) {
        this.entry = entry;
        arguments = new byte[entry.signature.argumentBytes()];
    }

    /** Adds the node to the graph, or later changes it if the step differs. The caller holds the queue's lock. */
    public void set(DeviceGraph graph, WorkQueue queue, LaunchStep step, long record) {
        if (added && record == faultRecord && isCurrent(step)) {
            return;
        }
        Geometry geometry = step.packed.geometry;
        fill(grid, geometry.gridX, geometry.gridY, geometry.gridZ);
        fill(block, geometry.blockX, geometry.blockY, geometry.blockZ);
        System.arraycopy(step.packed.arguments.bytes, 0, arguments, 0, arguments.length);
        sharedBytes = step.sharedBytes;
        faultRecord = record;
        MemorySegment packed = step.packed.toNative(queue, sharedBytes, record);
        if (added) {
            graph.setLaunch(handle, entry.handle, grid, block, sharedBytes, packed, arguments.length);
        } else {
            handle = graph.addLaunch(entry.handle, grid, block, sharedBytes, packed, arguments.length);
            added = true;
        }
    }

    private boolean isCurrent(LaunchStep step) {
        Geometry geometry = step.packed.geometry;
        return holds(grid, geometry.gridX, geometry.gridY, geometry.gridZ)
                && holds(block, geometry.blockX, geometry.blockY, geometry.blockZ)
                && sharedBytes == step.sharedBytes
                && Arrays.equals(arguments, step.packed.arguments.bytes);
    }

    private static void fill(int[] sizes, int x, int y, int z) {
        sizes[0] = x;
        sizes[1] = y;
        sizes[2] = z;
    }

    private static boolean holds(int[] sizes, int x, int y, int z) {
        return sizes[0] == x && sizes[1] == y && sizes[2] == z;
    }
}
