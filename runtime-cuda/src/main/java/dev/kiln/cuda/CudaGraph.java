package dev.kiln.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.nativecall.Call;
import dev.kiln.runtime.nativecall.NativeGraph;
import java.lang.foreign.MemorySegment;

/** A CUDA graph. The driver's test double reads these structs through the real header. */
final class CudaGraph extends NativeGraph {
    private final long context;

    CudaGraph(CudaContext device) {
        super(device);
        context = calls.get(Call.GET_CURRENT);
    }

    /** Writes a {@code CUDA_KERNEL_NODE_PARAMS_v2}. */
    @Override
    protected void describeLaunch(
            MemorySegment struct,
            long function,
            int[] grid,
            int[] block,
            int sharedBytes,
            long parameters,
            long extra) {
        struct.set(JAVA_LONG, 0, function);
        MemorySegment.copy(grid, 0, struct, JAVA_INT, 8, 3);
        MemorySegment.copy(block, 0, struct, JAVA_INT, 20, 3);
        struct.set(JAVA_INT, 32, sharedBytes);
        struct.set(JAVA_LONG, 40, parameters);
        struct.set(JAVA_LONG, 48, extra);
    }

    /** Writes a {@code CUDA_MEMCPY3D}: the source, the destination, and then a width, a height and a depth. */
    @Override
    protected long[] describeCopy(MemorySegment struct, Direction direction, long to, long from, long bytes) {
        describeSide(struct, from, direction == Direction.TO_DEVICE);
        describeSide(struct.asSlice(88), to, direction == Direction.TO_HOST);
        MemorySegment.copy(new long[] {bytes, 1, 1}, 0, struct, JAVA_LONG, 176, 3);
        return new long[] {struct.address(), context};
    }

    private static void describeSide(MemorySegment side, long address, boolean host) {
        side.set(JAVA_INT, 32, host ? CudaHeader.CU_MEMORYTYPE_HOST : CudaHeader.CU_MEMORYTYPE_DEVICE);
        side.set(JAVA_LONG, host ? 40 : 48, address);
    }

    /** Writes a {@code CUDA_MEMSET_NODE_PARAMS} of one row. */
    @Override
    protected long[] describeFill(MemorySegment struct, long address, int pattern, int patternBytes, long count) {
        struct.set(JAVA_LONG, 0, address);
        struct.set(JAVA_INT, 16, pattern);
        struct.set(JAVA_INT, 20, patternBytes);
        struct.set(JAVA_LONG, 24, count);
        struct.set(JAVA_LONG, 32, 1);
        return new long[] {struct.address(), context};
    }
}
