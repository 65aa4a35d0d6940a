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
    private final List<Use> uses = new ArrayList<>(2);
    private volatile boolean closed;

    /** Positions in one stream's work; 0 is before all of it. */
    private static final class Use {
        final WorkQueue queue;
        long write;
        long any;

        Use(WorkQueue queue) {
            this.queue = queue;
        }
    }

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
        for (int i = 0; i < uses.size(); i++) {
            Use use = uses.get(i);
            long conflict = write ? use.any : use.write;
            if (conflict == 0) {
                continue;
            }
            if (use.queue != queue) {
                queue.follow(use.queue, conflict);
            } else if (!write && device.hasSeveralQueues()) {
                // Another stream that only reads must be able to wait for the write and not for this read.
                queue.marks.place(conflict);
            }
        }
    }

    /** Notes the queue's next work. An ordered write stands for all earlier uses, since it waits for them. */
    final void claim(WorkQueue queue, boolean write, boolean ordered) {
        Use mine = null;
        for (int i = uses.size() - 1; i >= 0; i--) {
            Use use = uses.get(i);
            if (use.queue == queue) {
                mine = use;
            } else if (use.queue.marks.isClosed()) {
                uses.remove(i);
            } else if (write && ordered) {
                use.write = 0;
                use.any = 0;
            }
        }
        if (mine == null) {
            mine = new Use(queue);
            uses.add(mine);
        }
        mine.any = queue.marks.submitted() + 1;
        if (write) {
            mine.write = mine.any;
        }
    }

    /** Waits for the other streams that are writing this, and throws what failed on them. */
    final void awaitWriters(WorkQueue except) {
        List<WorkQueue> writers = new ArrayList<>();
        lock.lock();
        try {
            checkOpen();
            for (Use use : uses) {
                if (use.queue != except && !use.queue.hasReported(use.write)) {
                    writers.add(use.queue);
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
            var use = new Use(queue);
            use.any = queue.marks.submitted();
            uses.add(use);
        }
    }

    final boolean isIdle() {
        for (Use use : uses) {
            if (!use.queue.marks.poll(use.any)) {
                return false;
            }
        }
        return true;
    }

    final void awaitIdle() {
        for (Use use : uses) {
            use.queue.await(use.any);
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
