package dev.kiln.host.device;

import org.jspecify.annotations.Nullable;

/** A point in a stream. One that was never recorded has been reached. */
final class HostEvent {
    private final boolean timed;
    private @Nullable HostStream stream;
    private long point;
    private Clock clock = new Clock();

    /** Each record has its own, since an earlier one may still be queued. */
    private static final class Clock implements Runnable {
        volatile long nanos;

        @Override
        public void run() {
            nanos = System.nanoTime();
        }
    }

    /** One record of an event. Running it waits until it is reached. */
    private record Wait(HostStream stream, long point) implements Runnable {
        @Override
        public void run() {
            stream.await(point);
        }
    }

    HostEvent(boolean timed) {
        this.timed = timed;
    }

    synchronized void record(HostStream on) {
        if (timed) {
            clock = new Clock();
        }
        point = timed ? on.submit(clock) : on.end();
        stream = on;
    }

    synchronized boolean isDone() {
        return stream == null || stream.hasReached(point);
    }

    /** Returns work that waits for the record as of now, or null if there is nothing to wait for. */
    synchronized @Nullable Runnable pendingWait() {
        return stream == null || stream.hasReached(point) ? null : new Wait(stream, point);
    }

    synchronized long nanos() {
        return clock.nanos;
    }
}
