package dev.kiln.host.device;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lends a thread, with the memory for its launches, to each stream that has work. So an idle stream costs next to nothing.
 * Unlike an executor's, a thread is free before its last work is seen to end, so the next launch never starts another.
 */
final class StreamThreads implements AutoCloseable {
    private final WorkerPool workers;
    /** The last to finish is first, so that the surplus of a burst times out. */
    private final Deque<Runner> idle = new ArrayDeque<>();

    private volatile boolean closed;

    StreamThreads(WorkerPool workers) {
        this.workers = workers;
    }

    /** One thread. */
    final class Runner implements Runnable {
        private volatile @Nullable HostStream assigned;
        private @Nullable Thread thread;

        /** Offers this thread to other streams. The caller is this thread, and does nothing more for its stream. */
        void release() {
            synchronized (StreamThreads.this) {
                assigned = null;
                idle.push(this);
            }
        }

        @Override
        public void run() {
            thread = Thread.currentThread();
            try (var arena = Arena.ofConfined()) {
                var record = new LaunchRecord(arena, workers);
                for (HostStream stream = next(); stream != null; stream = next()) {
                    stream.work(this, record);
                }
            }
        }

        private @Nullable HostStream next() {
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Threads.IDLE_MILLIS);
            while (assigned == null) {
                long left = deadline - System.nanoTime();
                if (closed || left <= 0) {
                    return retireUnlessAssigned();
                }
                LockSupport.parkNanos(left);
                // A pending interrupt would turn parking into spinning.
                var _ = Thread.interrupted();
            }
            return assigned;
        }

        private @Nullable HostStream retireUnlessAssigned() {
            synchronized (StreamThreads.this) {
                idle.removeLastOccurrence(this);
                return assigned;
            }
        }
    }

    /** Has a thread do a stream's work until there is none left. Returns the thread if the caller must unpark it. */
    @Nullable
    Thread lendTo(HostStream stream) {
        synchronized (this) {
            Runner runner = idle.poll();
            if (runner != null) {
                runner.assigned = stream;
                return runner.thread;
            }
        }
        var runner = new Runner();
        runner.assigned = stream;
        Threads.start("kiln-host-stream", runner);
        return null;
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Runner runner : idle) {
            LockSupport.unpark(runner.thread);
        }
    }
}
