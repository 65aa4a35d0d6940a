package dev.kiln.runtime.order;

import dev.kiln.runtime.spi.DeviceContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * The native memory through which a stream hands a launch to the driver. Only the garbage collector frees it,
 * so a closed stream's is reused by the next new one. Guarded by the queue's lock.
 */
public final class LaunchMemory {
    private static final int ALIGNMENT = 64;

    public final MemorySegment scratch = Arena.ofAuto().allocate(DeviceContext.SCRATCH_BYTES, ALIGNMENT);
    private MemorySegment arguments = Arena.ofAuto().allocate(256, ALIGNMENT);

    /** Returns room for at least this many bytes of arguments. */
    public MemorySegment arguments(int bytes) {
        if (bytes > arguments.byteSize()) {
            arguments = Arena.ofAuto().allocate(2L * bytes, ALIGNMENT);
        }
        return arguments;
    }
}
