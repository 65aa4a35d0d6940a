package dev.kiln.host.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Threads that run a launch's blocks beside the stream's own thread, one for each further core. A launch never waits for
 * a worker to become free, so streams cannot hold each other up.
 */
final class WorkerPool implements Runnable, AutoCloseable {
    private final int size;
    private final Deque<Job> open = new ArrayDeque<>();
    private int threads;
    private int idle;
    private boolean closed;

    /** A kernel's entry, which several threads call at once. A stream's thread reuses one job for all its launches. */
    static final class Job {
        private MemorySegment entry = MemorySegment.NULL;
        private long launch;
        /** Guarded by the pool. */
        private int wanted;
        /** Guarded by this job. */
        private int helping;

        private synchronized void join() {
            helping++;
        }

        private synchronized void leave() {
            if (--helping == 0) {
                notifyAll();
            }
        }

        private synchronized void awaitHelpers() {
            while (helping > 0) {
                Threads.await(this, 0);
            }
        }
    }

    WorkerPool(int size) {
        this.size = size;
    }

    /** Returns how many threads may work on one launch. */
    int size() {
        return size;
    }

    void run(Job job, MemorySegment entry, long launch, long blocks) {
        int helpers = (int) Math.min(blocks, size) - 1;
        job.entry = entry;
        job.launch = launch;
        try {
            if (helpers > 0) {
                offer(job, helpers);
            }
            CLibrary.CALLER.call(entry, launch, 0);
        } finally {
            if (helpers > 0) {
                withdraw(job);
                job.awaitHelpers();
            }
        }
    }

    private synchronized void offer(Job job, int helpers) {
        job.wanted = helpers;
        open.add(job);
        for (int i = 0; i < helpers; i++) {
            if (i < idle) {
                notify();
            } else if (threads < size - 1) {
                Threads.start("kiln-host-worker", this);
                threads++;
            }
        }
    }

    private synchronized void withdraw(Job job) {
        open.remove(job);
    }

    @Override
    public void run() {
        for (Job job = take(); job != null; job = take()) {
            try {
                CLibrary.CALLER.call(job.entry, job.launch, 0);
            } finally {
                job.leave();
            }
        }
    }

    private synchronized @Nullable Job take() {
        long deadline = System.nanoTime() + Threads.IDLE_MILLIS * 1_000_000;
        while (open.isEmpty()) {
            if (closed || System.nanoTime() - deadline >= 0) {
                threads--;
                return null;
            }
            idle++;
            Threads.await(this, Threads.IDLE_MILLIS);
            idle--;
        }
        Job job = open.element();
        if (--job.wanted == 0) {
            open.remove();
        }
        job.join();
        return job;
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
