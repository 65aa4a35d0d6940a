package dev.kiln.host.device;

import dev.kiln.runtime.DriverException;
import org.jspecify.annotations.Nullable;

/**
 * A queue whose work a thread of its own does in order. A point in it is a count of commands. Like a GPU's, it has a
 * fixed depth, and adding to a full one waits.
 */
final class HostStream implements Runnable, AutoCloseable {
    private static final int DEPTH = 1024;

    private final Crew crew;
    private final Crew.Job job = new Crew.Job();
    private final LaunchRecord record = new LaunchRecord();
    private final @Nullable Command[] ring = new Command[DEPTH];
    private long submitted;
    private volatile long completed;
    /** The earliest point that anyone waits for. Waking them for each command would slow the queue. */
    private long awaited = Long.MAX_VALUE;

    private boolean running;
    private boolean idle;
    private boolean closed;
    private @Nullable Throwable failure;

    HostStream(Crew crew) {
        this.crew = crew;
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
        Command command = ring[index];
        if (command == null) {
            command = new Command();
            ring[index] = command;
        }
        return command;
    }

    synchronized void submit() {
        if (!running) {
            Threads.start("kiln-host-stream", this);
            running = true;
        } else if (idle) {
            notifyAll();
        }
        submitted++;
    }

    /** Queues work, and returns the point just after it. */
    synchronized long submit(Runnable work) {
        reserve().work = work;
        submit();
        return submitted;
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
        check();
    }

    /** Throws the first failure that has not been thrown yet, without waiting. */
    synchronized void check() {
        Throwable first = failure;
        failure = null;
        if (first instanceof DriverException stop) {
            // A new one has the waiting thread's stack.
            throw new DriverException(stop.call(), stop.code(), String.valueOf(stop.getMessage()));
        } else if (first != null) {
            var unexpected = new DriverException("launch", -1, "the host could not do queued work: " + first);
            unexpected.initCause(first);
            throw unexpected;
        }
    }

    @Override
    public void run() {
        for (Command command = next(); command != null; command = next()) {
            Throwable thrown = null;
            try {
                command.run(crew, job, record);
            } catch (RuntimeException | Error e) {
                thrown = e;
            }
            finish(thrown);
        }
    }

    private synchronized @Nullable Command next() {
        long deadline = completed == submitted ? System.nanoTime() + Threads.IDLE_MILLIS * 1_000_000 : 0;
        while (completed == submitted) {
            if (closed || System.nanoTime() - deadline >= 0) {
                running = false;
                return null;
            }
            idle = true;
            Threads.await(this, Threads.IDLE_MILLIS);
            idle = false;
        }
        return slot(completed);
    }

    private synchronized void finish(@Nullable Throwable thrown) {
        failure = failure == null ? thrown : failure;
        long reached = completed + 1;
        completed = reached;
        if (reached >= awaited) {
            awaited = Long.MAX_VALUE;
            notifyAll();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
