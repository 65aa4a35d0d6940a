package dev.kiln.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Page-locked host memory. Copies between it and a buffer run at the bus's full rate, and queued ones do not block.
 *
 * <p>Any thread may use it. Do not touch a range while a queued copy uses it. It is freed when it or its device is
 * closed, once queued copies have finished; no cleaner frees it sooner, because its segment may outlive this object.
 */
public final class PinnedMemory implements AutoCloseable {
    private final Device device;
    private final MemorySegment segment;
    private final Reaper.Entry entry;

    private static final class Block extends Resource {
        final long address;
        final Arena arena = Arena.ofShared();

        Block(OpenDevice device, long address, long bytes) {
            super(device, "pinned memory", bytes);
            this.address = address;
        }

        @Override
        public void dispose() {
            device.transfers.removePinned(address);
            try {
                arena.close();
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
    }

    @SuppressWarnings("restricted") // The driver allocated this many bytes.
    PinnedMemory(Device device, long bytes) {
        this.device = device;
        OpenDevice open = device.open;
        var block = new Block(open, open.context().allocatePinned(Math.max(bytes, 1)), bytes);
        segment = MemorySegment.ofAddress(block.address).reinterpret(bytes, block.arena, null);
        open.transfers.addPinned(block.address, block);
        entry = open.reaper.track(block, block);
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
