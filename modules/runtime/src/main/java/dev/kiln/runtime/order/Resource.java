package dev.kiln.runtime.order;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Disposable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Memory or code that queued work uses, with the last work of each stream that used it. All views of an allocation
 * share one.
 */
public class Resource implements Disposable {
    private static final AtomicLong IDS = new AtomicLong();

    /** The one global order in which resources are locked. */
    final long id = IDS.incrementAndGet();

    final ReentrantLock lock = new ReentrantLock();
    protected final DeviceState device;
    public final long bytes;
    private final DeviceQueues queues;
    private final String kind;
    private final VectorClock uses = new VectorClock();
    /** The uses that write, which are all that a read has to look at. */
    private final VectorClock writes = new VectorClock();

    private volatile boolean closed;

    /** Null unless the resource was closed in the capture that made it. */
    volatile @Nullable Resource keeper;

    public Resource(DeviceQueues queues, String kind, long bytes) {
        this.queues = queues;
        device = queues.device;
        this.kind = kind;
        this.bytes = bytes;
    }

    /** Gives the native side back. No queued work uses it. Memory that another library owns has nothing to do. */
    protected void release() {}

    public final DeviceState device() {
        return device;
    }

    /** Returns the resource whose life and clocks stand for this one's: the graph's that adopted it, or else itself. */
    public final Resource keeper() {
        Resource graph = keeper;
        return graph == null ? this : graph;
    }

    public final boolean isAdopted() {
        return keeper != null;
    }

    public final void checkOpen() {
        if (closed) {
            device.lifetime.check();
            throw new IllegalStateException("the " + kind + " is closed");
        }
    }

    /** Returns whether even an unordered stream waits for conflicting work on this, which its user cannot see. */
    boolean isAlwaysOrdered() {
        return false;
    }

    /** Makes a queue wait for the other queues' work that its next work conflicts with. Both are locked. */
    final void waitForConflicts(WorkQueue queue, boolean write) {
        VectorClock conflicts = write ? uses : writes;
        if (conflicts.size() > 1) {
            conflicts.dropReported();
        }
        for (int i = 0; i < conflicts.size(); i++) {
            if (conflicts.queue(i) != queue) {
                queue.dependencies.waitFor(conflicts.queue(i), conflicts.position(i));
            } else if (!write && queues.hasSeveral()) {
                // Another stream that only reads must be able to wait for the write and not for this read.
                queue.timeline.ensureEventAfter(conflicts.position(i));
            }
        }
    }

    /** Records the queue's next work as a use. An ordered write stands for all earlier uses, since it waits for them. */
    final void recordUse(WorkQueue queue, boolean write, boolean ordered) {
        long next = queue.timeline.submitted() + 1;
        if (write && ordered) {
            uses.reset(queue, next);
            writes.reset(queue, next);
        } else {
            uses.advance(queue, next);
            if (write) {
                writes.advance(queue, next);
            }
        }
    }

    /** Waits for the other streams that are writing this, and throws what failed on them. */
    public final void awaitWriters(WorkQueue except) {
        List<WorkQueue> writers = new ArrayList<>();
        lock.lock();
        try {
            checkOpen();
            writes.dropReported();
            for (int i = 0; i < writes.size(); i++) {
                if (writes.queue(i) != except) {
                    writers.add(writes.queue(i));
                }
            }
        } finally {
            lock.unlock();
        }
        for (WorkQueue writer : writers) {
            writer.synchronize();
        }
    }

    /** Refuses new work. The uses no longer change, so the methods below need no lock. */
    final void seal() {
        lock.lock();
        try {
            closed = true;
        } finally {
            lock.unlock();
        }
    }

    /** Counts all work so far as a use, for code whose launches are not noted one by one. */
    public final void assumeUsedByAllQueues() {
        for (WorkQueue queue : queues.all()) {
            uses.advance(queue, queue.timeline.submitted());
        }
    }

    /** Counts another's uses as this one's. Both are sealed. */
    final void inheritUses(Resource other) {
        for (int i = 0; i < other.uses.size(); i++) {
            uses.advance(other.uses.queue(i), other.uses.position(i));
        }
    }

    /** Returns whether holding on to this a little longer costs less than asking the driver whether it is idle. */
    protected boolean mayLinger() {
        return false;
    }

    /** Like {@link #isIdle}, but goes by what waits have shown, and asks the driver nothing. */
    final boolean isKnownIdle() {
        for (int i = 0; i < uses.size(); i++) {
            if (uses.position(i) > uses.queue(i).timeline.reached()) {
                return false;
            }
        }
        return true;
    }

    final boolean isIdle() {
        for (int i = 0; i < uses.size(); i++) {
            if (!uses.queue(i).timeline.poll(uses.position(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether {@link #awaitIdle} would invalidate a graph capture. */
    final boolean isBehindCapture() {
        for (int i = 0; i < uses.size(); i++) {
            if (uses.queue(i).timeline.isBehindCapture(uses.position(i))) {
                return true;
            }
        }
        return false;
    }

    final void awaitIdle() {
        for (int i = 0; i < uses.size(); i++) {
            uses.queue(i).await(uses.position(i));
        }
    }

    /** Ends Kiln's use of memory that another library owns, and will free as soon as this returns. */
    public final void closeAndAwaitIdle() {
        seal();
        awaitIdleOrLoss();
        release();
    }

    final void awaitIdleOrLoss() {
        try {
            awaitIdle();
        } catch (DeviceLostException lost) {
            device.noteLost(lost);
        }
    }

    @Override
    public void dispose() {
        seal();
        Capture capture = queues.capture();
        if (capture == null || !capture.adopt(this)) {
            releaseWhenIdle();
        }
    }

    final void releaseWhenIdle() {
        queues.releases.add(this);
    }

    @Override
    public final boolean holdsMemory() {
        return true;
    }
}
