package dev.kiln.runtime;

import java.lang.ref.Reference;
import java.time.Duration;

/**
 * A point in a stream's work, made by {@link Stream#record}. Any thread may use it. Closing it is optional: a cleaner
 * destroys one that is dropped.
 */
public final class Event implements AutoCloseable {
    private final Device device;
    private final WorkQueue queue;
    private final long position;
    private final Native event;
    private final Reaper.Entry entry;

    private static final class Native implements Disposable {
        final Lifetime lifetime = new Lifetime("the event");
        final WorkQueue queue;
        final long handle;

        Native(WorkQueue queue) {
            this.queue = queue;
            handle = queue.context.createEvent(true);
            queue.device.streams.addEvent(queue.handle);
        }

        @Override
        public void dispose() {
            lifetime.end();
            try {
                queue.context.destroyEvent(handle);
                queue.device.streams.removeEvent(queue.handle);
            } catch (DriverException e) {
                OpenDevice.releaseFailed(e);
            }
        }
    }

    Event(Device device, WorkQueue queue) {
        this.device = device;
        this.queue = queue;
        event = new Native(queue);
        entry = device.open.reaper.track(this, event);
        queue.lockOpen();
        try {
            queue.followCaller();
            position = queue.marks.submitted();
            queue.context.recordEvent(event.handle, queue.handle);
        } finally {
            queue.lock.unlock();
        }
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /** Returns the driver's handle, such as a {@code CUevent}. It is valid until this event is closed or dropped. */
    public long handle() {
        event.lifetime.check();
        return event.handle;
    }

    /** Returns whether the work before the event has finished. It does not wait. */
    public boolean isDone() {
        event.lifetime.enter();
        try {
            return queue.isDone(event.handle);
        } finally {
            exit();
        }
    }

    /** Waits for the work before the event, and throws the exception of a kernel that failed a check. */
    public void synchronize() {
        event.lifetime.enter();
        try {
            queue.awaitEvent(event.handle);
            queue.marks.reach(position);
            queue.upstream.throwFaults(position);
        } catch (DeviceLostException lost) {
            throw device.open.report(lost);
        } finally {
            exit();
        }
    }

    /** Waits for both events, and returns the device's time from an earlier one to this one. */
    public Duration elapsedSince(Event start) {
        device.checkOwns(start.device, "event");
        start.synchronize();
        synchronize();
        start.event.lifetime.enter();
        try {
            event.lifetime.enter();
            try {
                return Duration.ofNanos(
                        Math.round(1e6 * queue.context.elapsedMillis(start.event.handle, event.handle)));
            } finally {
                exit();
            }
        } finally {
            start.exit();
        }
    }

    /** Destroys the event, without waiting. Streams that wait for it still do. Closing twice is harmless. */
    @Override
    public void close() {
        entry.close();
    }

    void holdBack(WorkQueue waiter) {
        event.lifetime.enter();
        try {
            waiter.lockOpen();
            try {
                queue.holdBack(waiter.handle, event.handle);
                waiter.upstream.followed(queue, position);
                waiter.submit();
            } finally {
                waiter.lock.unlock();
            }
        } finally {
            exit();
        }
    }

    private void exit() {
        try {
            event.lifetime.exit();
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
