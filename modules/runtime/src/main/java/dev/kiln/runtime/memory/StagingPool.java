package dev.kiln.runtime.memory;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.spi.DeviceContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chunks of pinned memory, all of one size, through which pageable host memory is copied. Pinning is slow, so they are
 * kept until the device closes.
 */
final class StagingPool {
    final int size;
    private final DeviceState device;
    private final int mostBusy;
    private final List<Chunk> all = new ArrayList<>();
    private final List<Chunk> returned = new ArrayList<>();

    /** Pinned memory, and the event that follows the last copy to use it. */
    static final class Chunk {
        final MemorySegment segment;
        private final DeviceContext context;
        private final long event;
        private @Nullable WorkQueue busy;

        private Chunk(DeviceContext context, MemorySegment segment, long event) {
            this.context = context;
            this.segment = segment;
            this.event = event;
        }

        void busyOn(WorkQueue queue) {
            context.recordEvent(event, queue.handle);
            busy = queue;
        }

        void await() {
            if (busy != null) {
                busy.awaitEvent(event);
                busy = null;
            }
        }

        private boolean isFree() {
            if (busy != null && busy.isDone(event, true)) {
                busy = null;
            }
            return busy == null;
        }
    }

    /** Creates a pool that waits for a chunk, instead of pinning another, once {@code mostBusy} are in queued copies. */
    StagingPool(DeviceState device, int size, int mostBusy) {
        this.device = device;
        this.size = size;
        this.mostBusy = mostBusy;
    }

    /** Returns a chunk that no copy uses. It waits for the device only when many copies are queued. */
    Chunk take() {
        Chunk chunk = reuse();
        if (chunk != null) {
            chunk.await();
            return chunk;
        }
        DeviceContext context = device.context();
        chunk = new Chunk(context, Bytes.at(context.allocatePinned(size), size), context.createEvent(false));
        synchronized (this) {
            all.add(chunk);
        }
        return chunk;
    }

    private synchronized @Nullable Chunk reuse() {
        for (int i = 0; i < returned.size(); i++) {
            if (returned.get(i).isFree()) {
                return returned.remove(i);
            }
        }
        return returned.size() < mostBusy ? null : returned.removeFirst();
    }

    synchronized void give(Chunk chunk) {
        returned.add(chunk);
    }

    synchronized void close() {
        for (Chunk chunk : all) {
            try {
                chunk.context.destroyEvent(chunk.event);
                chunk.context.freePinned(chunk.segment.address());
            } catch (RuntimeException e) {
                Failures.logFailedRelease(e);
            }
        }
    }
}
