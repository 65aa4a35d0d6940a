package dev.kiln.runtime.order;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.target.portable.FaultRecord;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The pinned memory of streams' fault records. Pinning is slow, so a closed stream's page goes to the next one. */
final class FaultPages {
    private static final int BYTES = FaultRecords.SLOTS * FaultRecord.BYTES;

    private final DeviceState device;
    private final Queue<MemorySegment> spare = new ConcurrentLinkedQueue<>();

    FaultPages(DeviceState device) {
        this.device = device;
    }

    /** Returns a page of zeros. */
    @SuppressWarnings("restricted") // The driver allocated this many bytes.
    MemorySegment take() {
        MemorySegment page = spare.poll();
        if (page == null) {
            page = MemorySegment.ofAddress(device.context().allocatePinned(BYTES))
                    .reinterpret(BYTES);
        }
        return page.fill((byte) 0);
    }

    void give(MemorySegment page) {
        spare.add(page);
    }

    /** Frees the pages. Every stream has given its own back. */
    void close() {
        for (MemorySegment page = spare.poll(); page != null; page = spare.poll()) {
            try {
                device.context().freePinned(page.address());
            } catch (RuntimeException e) {
                Failures.logFailedRelease(e);
            }
        }
    }
}
