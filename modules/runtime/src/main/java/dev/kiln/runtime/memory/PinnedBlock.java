package dev.kiln.runtime.memory;

import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;

/** The native side of a user's pinned memory. While it is open, copies that lie inside it skip staging. */
public final class PinnedBlock extends Resource {
    public final long address;

    private final Transfers transfers;
    private final WeakReference<Arena> arena;

    /** Allocates the memory. Disposing of it closes the arena, through which the user reaches it. */
    public static PinnedBlock allocate(DeviceQueues queues, Transfers transfers, long bytes, Arena arena) {
        long address = queues.device.context().allocatePinned(Math.max(bytes, 1));
        var block = new PinnedBlock(queues, transfers, address, bytes, arena);
        transfers.addPinned(address, block);
        return block;
    }

    private PinnedBlock(DeviceQueues queues, Transfers transfers, long address, long bytes, Arena arena) {
        super(queues, "pinned memory", bytes);
        this.transfers = transfers;
        this.address = address;
        this.arena = new WeakReference<>(arena);
    }

    @Override
    public void dispose() {
        transfers.removePinned(address);
        try {
            Arena reachable = arena.get();
            if (reachable != null) {
                reachable.close();
            }
        } catch (IllegalStateException inUse) {
            // A native call on another thread has the segment, so a leak is the only safe outcome.
            Failures.logFailedRelease(inUse);
            return;
        }
        super.dispose();
    }

    @Override
    protected void release() {
        device.context().freePinned(address);
    }

    @Override
    public String leakName() {
        return "Pinned memory of " + bytes + " bytes for " + device.info.id();
    }
}
