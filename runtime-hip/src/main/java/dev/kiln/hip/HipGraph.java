package dev.kiln.hip;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.nativecall.NativeGraph;
import java.lang.foreign.MemorySegment;

/** A HIP graph. The driver's test double reads these structs through the real header. */
final class HipGraph extends NativeGraph {
    HipGraph(HipContext device) {
        super(device);
    }

    /** Writes a {@code hipKernelNodeParams}. A HIP that wants a host function there refuses the node. */
    @Override
    protected void describeLaunch(
            MemorySegment struct,
            long function,
            int[] grid,
            int[] block,
            int sharedBytes,
            long parameters,
            long extra) {
        MemorySegment.copy(block, 0, struct, JAVA_INT, 0, 3);
        struct.set(JAVA_LONG, 16, extra);
        struct.set(JAVA_LONG, 24, function);
        MemorySegment.copy(grid, 0, struct, JAVA_INT, 32, 3);
        struct.set(JAVA_LONG, 48, parameters);
        struct.set(JAVA_INT, 56, sharedBytes);
    }

    @Override
    protected long[] describeCopy(MemorySegment struct, Direction direction, long to, long from, long bytes) {
        int kind = switch (direction) {
            case TO_DEVICE -> HipHeader.HIP_MEMCPY_HOST_TO_DEVICE;
            case TO_HOST -> HipHeader.HIP_MEMCPY_DEVICE_TO_HOST;
            case ON_DEVICE -> HipHeader.HIP_MEMCPY_DEVICE_TO_DEVICE;
        };
        return new long[] {to, from, bytes, kind};
    }

    /** Writes a {@code hipMemsetParams} of one row. */
    @Override
    protected long[] describeFill(MemorySegment struct, long address, int pattern, int patternBytes, long count) {
        struct.set(JAVA_LONG, 0, address);
        struct.set(JAVA_INT, 8, patternBytes);
        struct.set(JAVA_LONG, 16, 1);
        struct.set(JAVA_INT, 32, pattern);
        struct.set(JAVA_LONG, 40, count);
        return new long[] {struct.address()};
    }
}
