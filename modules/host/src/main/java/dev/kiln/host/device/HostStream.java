package dev.kiln.host.device;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.SanitizerException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A queue whose work a borrowed thread does in order. A point in it is a count of commands. Like a GPU's, it has a
 * fixed depth, and adding to a full one waits.
 */
final class HostStream {
    private static final int DEPTH = 1024;

    private final StreamThreads threads;
    /** It grows to the full depth during its first lap. */
    private @Nullable Command[] ring = new Command[4];

    private long submitted;
    private volatile long completed;
    /** The earliest point that anyone waits for. Waking them for each command would slow the queue. */
    private long awaited = Long.MAX_VALUE;

    private @Nullable Throwable failure;
    /** Whether the next wait will throw a failed check. What the sanitizer finds until then may only follow from it. */
    private boolean hasFailedCheck;

    HostStream(StreamThreads threads) {
        this.threads = threads;
    }

    /** Returns the next free slot. The caller holds this stream's monitor until it has called {@link #submit()}. */
    synchronized Command reserve() {
        while (submitted - completed >= DEPTH) {
            await(submitted - DEPTH / 2);
        }
        return slot(submitted);
    }

    private Command slot(long point) {
        int index = (int) (point % DEPTH);
        if (index == ring.length) {
            ring = Arrays.copyOf(ring, 2 * index);
        }
        Command command = ring[index];
        if (command == null) {
            command = new Command();
            ring[index] = command;
        }
        return command;
    }

    /** Returns a thread to unpark, or null. The caller leaves the monitor first, or that thread would block on it. */
    synchronized @Nullable Thread submit() {
        Thread parked = completed == submitted ? threads.lendTo(this) : null;
        submitted++;
        return parked;
    }

    /** Queues work, and returns the point just after it. */
    long submit(Runnable work) {
        Thread parked;
        long point;
        synchronized (this) {
            reserve().work = work;
            parked = submit();
            point = submitted;
        }
        LockSupport.unpark(parked);
        return point;
    }

    /** Returns the point after all that is queued. */
    synchronized long end() {
        return submitted;
    }

    boolean hasReached(long point) {
        return completed >= point;
    }

    synchronized void await(long point) {
        boolean interrupted = false;
        while (completed < point) {
            awaited = Math.min(awaited, point);
            interrupted |= Threads.await(this, 0);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for all that is queued, and then checks it. */
    synchronized void synchronize() {
        await(submitted);
        hasFailedCheck = false;
        check();
    }

    /** Throws the first failure that has not been thrown yet, without waiting. */
    synchronized void check() {
        Throwable first = failure;
        failure = null;
        if (first instanceof DriverException stop) {
            // The waiting thread's stack is the one that says where in the program this is.
            throw (DriverException) stop.fillInStackTrace();
        } else if (first != null) {
            var unexpected = new DriverException("launch", -1, "the host could not do queued work: " + first);
            unexpected.initCause(first);
            throw unexpected;
        }
    }

    /** Runs commands until none is left, and then releases the calling thread. */
    void work(StreamThreads.Runner runner, LaunchRecord record) {
        Command command = oldest();
        while (command != null) {
            Throwable thrown = null;
            boolean failedCheck = false;
            try {
                failedCheck = command.run(record);
            } catch (RuntimeException | Error e) {
                thrown = e;
            }
            command = finish(thrown, failedCheck, runner);
        }
    }

    private synchronized Command oldest() {
        return slot(completed);
    }

    /** Ends the oldest command, and returns the next if there is one. */
    private synchronized @Nullable Command finish(
            @Nullable Throwable thrown, boolean failedCheck, StreamThreads.Runner runner) {
        if (failure == null && !(hasFailedCheck && thrown instanceof SanitizerException)) {
            failure = thrown;
        }
        hasFailedCheck |= failedCheck;
        long reached = completed + 1;
        completed = reached;
        if (reached >= awaited) {
            awaited = Long.MAX_VALUE;
            notifyAll();
        }
        if (reached < submitted) {
            return oldest();
        }
        runner.release();
        return null;
    }
}
