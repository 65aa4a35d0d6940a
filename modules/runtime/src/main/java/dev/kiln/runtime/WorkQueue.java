package dev.kiln.runtime;

import dev.kiln.runtime.spi.DeviceContext;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The native side of a {@link Stream}. Its lock is taken after those of resources, and is held while work is queued. */
final class WorkQueue implements Disposable {
    final ReentrantLock lock = new ReentrantLock();
    final OpenDevice device;
    final DeviceContext context;
    final long handle;
    final Marks marks;
    final Upstream upstream;
    final FaultRecords faults;
    final LaunchMemory memory;
    private final boolean owned;
    private final @Nullable PerThreadStream perThread;
    private final Lifetime lifetime = new Lifetime("the stream");
    private volatile boolean ordered = true;
    private volatile boolean closed;
    private volatile long checked;
    private volatile @Nullable DeviceLostException lostAtClose;

    /** Makes the queue of a stream that Kiln created, or of one that it wraps. */
    WorkQueue(OpenDevice device, DeviceContext context, long stream, boolean owned) {
        this.device = device;
        this.context = context;
        this.owned = owned;
        boolean isPerThread = !owned && context.isPerThread(stream);
        handle = isPerThread ? device.streams.take() : stream;
        perThread = isPerThread ? new PerThreadStream(context, stream, handle) : null;
        marks = new Marks(context, handle);
        upstream = new Upstream(this);
        faults = new FaultRecords(this);
        memory = device.takeLaunchMemory();
    }

    /** Returns the handle on which other libraries queue their work. */
    long publicHandle() {
        return perThread == null ? handle : perThread.handle;
    }

    boolean isOrdered() {
        return ordered;
    }

    void setOrdered(boolean on) {
        ordered = on;
    }

    void checkOpen() {
        if (closed) {
            device.lifetime.check();
            throw new IllegalStateException("the stream is closed");
        }
    }

    /** Takes the lock of a queue that is open. */
    void lockOpen() {
        lock.lock();
        if (closed) {
            lock.unlock();
            checkOpen();
        }
    }

    /** Puts what comes next after the work that the calling thread has queued on {@link #publicHandle}. */
    void followCaller() {
        if (perThread != null) {
            perThread.fork();
        }
    }

    /** Counts one piece of work that the driver now has. The caller holds this queue's lock. */
    void submit() {
        marks.submit(marks.submitted() + 1);
        if (perThread != null) {
            perThread.join();
        }
    }

    /** Waits for a position, and leaves any failure for the next wait of a user. */
    void await(long position) {
        if (lifetime.tryEnter()) {
            try {
                marks.await(position);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Returns whether an event that was recorded here has been reached. */
    boolean isDone(long event) {
        if (!enterForEvent()) {
            return true;
        }
        try {
            return context.isEventDone(event);
        } finally {
            lifetime.exit();
        }
    }

    /** Does as {@link #isDone}, but answers no while the question could spoil a capture. */
    boolean poll(long event) {
        if (!enterForEvent()) {
            return true;
        }
        try {
            return !context.isCapturing(handle) && context.isEventDone(event);
        } finally {
            lifetime.exit();
        }
    }

    /** Waits for an event that was recorded here. */
    void awaitEvent(long event) {
        if (enterForEvent()) {
            try {
                context.synchronizeEvent(event);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Makes a stream wait, on the device, for an event that was recorded here. */
    void holdBack(long otherStream, long event) {
        if (enterForEvent()) {
            try {
                context.waitEvent(otherStream, event);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** A driver may read an event's stream. Once that may be gone, it is not asked: closing has waited for all work. */
    private boolean enterForEvent() {
        if (lifetime.tryEnter()) {
            return true;
        }
        DeviceLostException lost = lostAtClose;
        if (lost != null) {
            throw new DeviceLostException(lost.call(), lost.code(), String.valueOf(lost.getMessage()));
        }
        return false;
    }

    /** Waits for all work so far, and throws what failed. */
    void synchronize() {
        if (lifetime.tryEnter()) {
            try {
                upstream.throwFaults(drain());
            } catch (DeviceLostException lost) {
                throw device.report(lost);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for all work so far, and returns its position. The caller keeps the stream open. */
    long drain() {
        followCaller();
        long position = marks.submitted();
        try {
            context.synchronizeStream(handle);
            checked = position;
        } finally {
            marks.reach(position);
        }
        return position;
    }

    /** Throws the faults of this queue's own work up to a position, which may not have been reached. */
    void throwOwn(long position, boolean reached) {
        faults.throwAny(position);
        // Asking only until a position is reached keeps an old wait from taking a later failure from its owner.
        if (position > checked && lifetime.tryEnter()) {
            try {
                if (reached) {
                    checked = position;
                }
                context.checkStream(handle);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for the work, destroys the stream, and only then throws what failed. */
    @Override
    public void dispose() {
        lock.lock();
        try {
            if (closed) {
                return;
            }
            closed = true;
        } finally {
            lock.unlock();
        }
        try {
            upstream.throwFaults(drain());
        } catch (DeviceLostException lost) {
            lostAtClose = lost;
            device.noteLost(lost);
        } finally {
            marks.report(Long.MAX_VALUE);
            lifetime.end();
            destroy();
        }
    }

    private void destroy() {
        device.forget(this);
        upstream.clear();
        try {
            faults.close();
            marks.destroy();
            if (perThread != null) {
                perThread.destroy();
            }
            if (owned || perThread != null) {
                device.streams.give(handle);
            }
        } catch (RuntimeException e) {
            OpenDevice.releaseFailed(e);
        }
    }

    @Override
    public @Nullable String leakName() {
        return owned ? "A stream of " + device.info.id() : null;
    }
}
