package dev.kiln.runtime;

import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.order.NativeEvent;
import dev.kiln.runtime.order.WorkQueue;
import java.lang.ref.Reference;
import java.time.Duration;

/**
 * A point in a stream's work, made by {@link Stream#record}. Any thread may use it. Closing it is optional: a cleaner
 * destroys one that is dropped.
 */
public final class Event implements AutoCloseable {
    private final Device device;
    private final NativeEvent event;
    private final DeviceCleaner.Entry entry;

    Event(Device device, WorkQueue queue) {
        this.device = device;
        event = new NativeEvent(queue);
        entry = device.state.cleaner.track(this, event);
        event.record();
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /** Returns the driver's handle, such as a {@code CUevent}. It is valid until this event is closed or dropped. */
    public long handle() {
        return event.handle();
    }

    /** Returns whether the work before the event has finished. It does not wait. */
    public boolean isDone() {
        try {
            return event.isDone();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Waits for the work before the event, and throws the exception of a kernel that failed a check. */
    public void synchronize() {
        try {
            event.synchronize();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Waits for both events, and returns the device's time from an earlier one to this one. */
    public Duration elapsedSince(Event start) {
        device.checkOwns(start.device, "event");
        try {
            return Duration.ofNanos(Math.round(1e6 * event.millisSince(start.event)));
        } finally {
            Reference.reachabilityFence(start);
            Reference.reachabilityFence(this);
        }
    }

    /** Destroys the event, without waiting. Streams that wait for it still do. Closing twice is harmless. */
    @Override
    public void close() {
        entry.close();
    }

    void makeWait(WorkQueue waiter) {
        try {
            event.makeWait(waiter);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
