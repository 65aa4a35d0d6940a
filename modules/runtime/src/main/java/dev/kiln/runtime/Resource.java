package dev.kiln.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Memory or code that queued work uses, with the last work of each stream that used it. All views of an allocation
 * share one.
 */
class Resource implements Disposable {
    private static final AtomicLong IDS = new AtomicLong();

    /** The one global order in which resources are locked. */
    final long id = IDS.incrementAndGet();

    final ReentrantLock lock = new ReentrantLock();
    final OpenDevice device;
    final long bytes;
    private final String kind;
    private final Positions uses = new Positions();
    /** The uses that write, which are all that a read has to look at. */
    private final Positions writes = new Positions();

    private volatile boolean closed;

    Resource(OpenDevice device, String kind, long bytes) {
        this.device = device;
        this.kind = kind;
        this.bytes = bytes;
    }

    /** Gives the native side back. No queued work uses it. Memory that another library owns has nothing to do. */
    void release() {}

    final void checkOpen() {
        if (closed) {
            device.lifetime.check();
            throw new IllegalStateException("the " + kind + " is closed");
        }
    }

    /** Makes a queue wait for the other queues' work that its next work conflicts with. Both are locked. */
    final void order(WorkQueue queue, boolean write) {
        Positions conflicts = write ? uses : writes;
        if (conflicts.size() > 1) {
            conflicts.dropReported();
        }
        for (int i = 0; i < conflicts.size(); i++) {
            if (conflicts.queue(i) != queue) {
                queue.upstream.follow(conflicts.queue(i), conflicts.position(i));
            } else if (!write && device.hasSeveralQueues()) {
                // Another stream that only reads must be able to wait for the write and not for this read.
                queue.marks.place(conflicts.position(i));
            }
        }
    }

    /** Notes the queue's next work. An ordered write stands for all earlier uses, since it waits for them. */
    final void claim(WorkQueue queue, boolean write, boolean ordered) {
        long next = queue.marks.submitted() + 1;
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
    final void awaitWriters(WorkQueue except) {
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
    final void assumeUsedBy(List<WorkQueue> queues) {
        for (WorkQueue queue : queues) {
            uses.advance(queue, queue.marks.submitted());
        }
    }

    final boolean isIdle() {
        for (int i = 0; i < uses.size(); i++) {
            if (!uses.queue(i).marks.poll(uses.position(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether {@link #awaitIdle} would spoil a capture. */
    final boolean isBehindCapture() {
        for (int i = 0; i < uses.size(); i++) {
            if (uses.queue(i).marks.isBehindCapture(uses.position(i))) {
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
    final void giveUp() {
        seal();
        try {
            awaitIdle();
        } catch (DeviceLostException lost) {
            device.noteLost(lost);
        }
    }

    @Override
    public void dispose() {
        seal();
        device.retired.add(this);
    }
}
