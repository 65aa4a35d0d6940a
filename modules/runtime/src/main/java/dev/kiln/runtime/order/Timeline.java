package dev.kiln.runtime.order;

import dev.kiln.runtime.spi.DeviceContext;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How far one stream has got. Each piece of work has a <em>position</em>, counted from 1 as it is queued. A position is
 * <em>submitted</em> once the driver has the work, <em>reached</em> once the work is known to have finished, and
 * <em>reported</em> once its failures have been thrown.
 *
 * <p>An event is recorded only when something must wait for a position, so a launch on a lone stream records none. The
 * events form a ring: one that is recorded again stands for more work, which is safe to wait for instead.
 */
final class Timeline {
    private static final int RING = 16;

    private final DeviceContext context;
    private final long stream;
    private final long[] events = new long[RING];
    private final long[] positions = new long[RING];
    private final AtomicLong submitted = new AtomicLong();
    private long recordings;
    private volatile long lastRecorded;
    private volatile long reached;
    private volatile long reported;

    Timeline(DeviceContext context, long stream) {
        this.context = context;
        this.stream = stream;
    }

    long submitted() {
        return submitted.get();
    }

    /** Counts work that the driver now has. The caller holds the queue's lock. */
    void submit(long position) {
        submitted.setRelease(position);
    }

    long reached() {
        return reached;
    }

    synchronized void reach(long position) {
        reached = Math.max(reached, position);
    }

    /** Notes that a position is reached, and that no failure of its work, or of what that waited for, is left to throw. */
    synchronized void report(long position) {
        reach(position);
        reported = Math.max(reported, position);
    }

    boolean hasReported(long position) {
        return position <= reported;
    }

    /** Returns whether a position cannot be waited for now, because its event would be recorded into a graph capture. */
    synchronized boolean isBehindCapture(long position) {
        return position > reached && context.isCapturing(stream);
    }

    /** Makes sure that an event follows this position before more work does. */
    void ensureEventAfter(long position) {
        if (position > reached && position > lastRecorded) {
            synchronized (this) {
                if (position > reached) {
                    slotAfter(position);
                }
            }
        }
    }

    /** Makes another stream wait, on the device, for a position. */
    synchronized void makeWait(long otherStream, long position) {
        if (position > reached) {
            context.waitEvent(otherStream, events[slotAfter(position)]);
        }
    }

    /** Returns whether a position has been reached, without waiting. */
    synchronized boolean poll(long position) {
        if (position > reached && !isBehindCapture(position)) {
            int slot = slotAfter(position);
            if (context.isEventDone(events[slot])) {
                reach(positions[slot]);
            }
        }
        return position <= reached;
    }

    /** Waits for a position. The caller keeps the stream open. */
    void await(long position) {
        long event;
        synchronized (this) {
            if (position <= reached) {
                return;
            }
            event = events[slotAfter(position)];
        }
        // If the event is recorded again meanwhile, it only stands for more work.
        context.synchronizeEvent(event);
        reach(position);
    }

    /** Destroys the events of a stream that has reached its end. */
    synchronized void destroy() {
        for (int slot = 0; slot < Math.min(recordings, RING); slot++) {
            context.destroyEvent(events[slot]);
        }
    }

    /** Returns the slot of the earliest event at or after a position, and records one if there is none. */
    private int slotAfter(long position) {
        for (long i = Math.max(0, recordings - RING); i < recordings; i++) {
            if (positions[(int) (i % RING)] >= position) {
                return (int) (i % RING);
            }
        }
        int slot = (int) (recordings % RING);
        if (recordings < RING) {
            events[slot] = context.createEvent(false);
        }
        recordings++;
        long now = submitted.get();
        context.recordEvent(events[slot], stream);
        positions[slot] = now;
        lastRecorded = now;
        return slot;
    }
}
