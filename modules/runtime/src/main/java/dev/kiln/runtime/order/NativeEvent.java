package dev.kiln.runtime.order;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.lifetime.Disposable;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.lifetime.Lifetime;
import dev.kiln.runtime.trace.WaitTrace;

/** The native side of a user's event: a driver's event, and the position on its queue that it stands for. */
public final class NativeEvent implements Disposable {
    private final Lifetime lifetime = new Lifetime("the event");
    private final WorkQueue queue;
    private final long handle;
    private volatile long position;

    public NativeEvent(WorkQueue queue) {
        this.queue = queue;
        handle = queue.context.createEvent(true);
        queue.siblings.handles.addEvent(queue.handle);
    }

    /** Records the event after the work queued so far. Called once. */
    public void record() {
        queue.lockOpen();
        try {
            queue.followCaller();
            position = queue.timeline.submitted();
            queue.context.recordEvent(handle, queue.handle);
        } finally {
            queue.lock.unlock();
        }
    }

    public long handle() {
        lifetime.check();
        return handle;
    }

    public boolean isDone() {
        lifetime.enter();
        try {
            return queue.isDone(handle, false);
        } finally {
            lifetime.exit();
        }
    }

    /** Waits for the work before the event, and throws what failed in it. */
    public void synchronize() {
        lifetime.enter();
        WaitTrace wait = queue.siblings.traceWait("event");
        try {
            queue.awaitEvent(handle);
            queue.timeline.reach(position);
            queue.dependencies.throwFaults(position);
        } catch (DeviceLostException lost) {
            throw queue.device.report(lost);
        } finally {
            lifetime.exit();
            DeviceQueues.end(wait);
        }
    }

    /** Waits for both events, and returns the device's time between them. */
    public double millisSince(NativeEvent start) {
        start.synchronize();
        synchronize();
        start.lifetime.enter();
        try {
            lifetime.enter();
            try {
                return queue.context.elapsedMillis(start.handle, handle);
            } finally {
                lifetime.exit();
            }
        } finally {
            start.lifetime.exit();
        }
    }

    /** Makes a queue's later work wait, on the device, for this event. */
    public void makeWait(WorkQueue waiter) {
        lifetime.enter();
        try {
            waiter.lockOpen();
            try {
                queue.makeWait(waiter.handle, handle);
                waiter.dependencies.noteWait(queue, position);
                waiter.submit();
            } finally {
                waiter.lock.unlock();
            }
        } finally {
            lifetime.exit();
        }
    }

    @Override
    public void dispose() {
        lifetime.end();
        try {
            queue.context.destroyEvent(handle);
            queue.siblings.handles.removeEvent(queue.handle);
        } catch (DriverException e) {
            Failures.logFailedRelease(e);
        }
    }
}
