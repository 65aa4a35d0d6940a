package dev.kiln.runtime;

import dev.kiln.runtime.spi.DeviceContext;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How far one stream has got. Work is numbered from 1 as it is queued, and an event is recorded only when something
 * needs to wait for a number, so a launch on a lone stream records none.
 */
final class Marks {
    private static final int RING = 16;

    private final DeviceContext context;
    private final long stream;
    private final long[] events = new long[RING];
    private final long[] positions = new long[RING];
    private final AtomicLong submitted = new AtomicLong();
    private long placed;
    private volatile long marked;
    private volatile long reached;
    private volatile long reported;

    Marks(DeviceContext context, long stream) {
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

    /** Returns whether a position is out of reach for now, because an event recorded for it would land in a capture. */
    synchronized boolean isBehindCapture(long position) {
        return position > reached && context.isCapturing(stream);
    }

    /** Makes sure that an event follows this position before more work does. */
    void place(long position) {
        if (position > reached && position > marked) {
            synchronized (this) {
                if (position > reached) {
                    slotAfter(position);
                }
            }
        }
    }

    /** Makes another stream wait, on the device, for a position. */
    synchronized void holdBack(long otherStream, long position) {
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
        for (int slot = 0; slot < Math.min(placed, RING); slot++) {
            context.destroyEvent(events[slot]);
        }
    }

    private int slotAfter(long position) {
        for (long mark = Math.max(0, placed - RING); mark < placed; mark++) {
            if (positions[(int) (mark % RING)] >= position) {
                return (int) (mark % RING);
            }
        }
        int slot = (int) (placed % RING);
        if (placed < RING) {
            events[slot] = context.createEvent(false);
        }
        placed++;
        long now = submitted.get();
        context.recordEvent(events[slot], stream);
        positions[slot] = now;
        marked = now;
        return slot;
    }
}
