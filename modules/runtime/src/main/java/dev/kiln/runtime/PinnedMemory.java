package dev.kiln.runtime;

import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.memory.PinnedBlock;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * Page-locked host memory. Copies between it and a buffer run at the bus's full rate, and queued ones do not block.
 *
 * <p>Any thread may use it. Do not touch a range while a queued copy uses it. The caller closes it, which is safe
 * under a queued copy. A cleaner frees one that is dropped together with all its segments, and logs a warning.
 */
public final class PinnedMemory implements AutoCloseable {
    private final Device device;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment segment;
    private final DeviceCleaner.Entry entry;

    @SuppressWarnings({"restricted", "ReachabilityFenceUsage"}) // The driver allocated this many bytes.
    PinnedMemory(Device device, long bytes) {
        this.device = device;
        var block = PinnedBlock.allocate(device.open.queues, device.open.transfers, bytes, arena);
        // Every slice holds its scope, and the scope holds this action: so this object lives as long as any of them.
        segment = MemorySegment.ofAddress(block.address)
                .reinterpret(bytes, arena, _ -> Reference.reachabilityFence(this));
        entry = device.state.cleaner.track(this, block);
    }

    /** Returns the device that allocated it. */
    public Device device() {
        return device;
    }

    /** Returns the memory, whose first contents are undefined. After {@link #close}, using it is an exception. */
    public MemorySegment segment() {
        return segment;
    }

    /** Frees the memory, without waiting. Closing twice is harmless. */
    @Override
    public void close() {
        entry.close();
    }
}
