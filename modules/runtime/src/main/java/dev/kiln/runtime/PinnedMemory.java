package dev.kiln.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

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
    private final Reaper.Entry entry;

    private static final class Block extends Resource {
        final long address;
        private final WeakReference<Arena> arena;

        Block(OpenDevice device, long address, long bytes, Arena arena) {
            super(device, "pinned memory", bytes);
            this.address = address;
            this.arena = new WeakReference<>(arena);
        }

        @Override
        public void dispose() {
            device.transfers.removePinned(address);
            try {
                Arena reachable = arena.get();
                if (reachable != null) {
                    reachable.close();
                }
            } catch (IllegalStateException inUse) {
                // A native call on another thread has the segment, so a leak is the only safe outcome.
                OpenDevice.releaseFailed(inUse);
                return;
            }
            super.dispose();
        }

        @Override
        void release() {
            device.context().freePinned(address);
        }

        @Override
        public String leakName() {
            return "Pinned memory of " + bytes + " bytes for " + device.info.id();
        }
    }

    @SuppressWarnings({"restricted", "ReachabilityFenceUsage"}) // The driver allocated this many bytes.
    PinnedMemory(Device device, long bytes) {
        this.device = device;
        OpenDevice open = device.open;
        var block = new Block(open, open.context().allocatePinned(Math.max(bytes, 1)), bytes, arena);
        // Every slice holds its scope, and the scope holds this action: so this object lives as long as any of them.
        segment = MemorySegment.ofAddress(block.address)
                .reinterpret(bytes, arena, _ -> Reference.reachabilityFence(this));
        open.transfers.addPinned(block.address, block);
        entry = open.reaper.track(this, block);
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
