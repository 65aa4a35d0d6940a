package dev.kiln.runtime.order;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Disposable;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.lifetime.Lifetime;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.trace.StreamTrace;
import dev.kiln.runtime.trace.Tracing;
import dev.kiln.runtime.trace.WaitTrace;
import dev.kiln.target.KernelSignature;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The native side of a stream. Its lock is taken after those of resources, and is held while work is queued. */
public final class WorkQueue implements Disposable {
    /** The most kernels that {@link #faultRecordsFor} takes. */
    public static final int MOST_FAULT_RECORDS = FaultRecords.SLOTS;

    final ReentrantLock lock = new ReentrantLock();
    public final DeviceQueues siblings;
    final DeviceState device;
    public final DeviceContext context;
    public final long handle;
    final Timeline timeline;
    final Dependencies dependencies;
    final FaultRecords faults;
    public final LaunchMemory memory;
    private final boolean owned;
    private final @Nullable PerThreadStream perThread;
    private final Lifetime lifetime = new Lifetime("the stream");
    private volatile boolean ordered = true;
    private volatile boolean closed;
    /** The position up to which the driver has been asked for failures. */
    private volatile long checked;

    private volatile @Nullable DeviceLostException lostAtClose;

    /** Null until JFR records this stream's work. */
    private volatile @Nullable StreamTrace trace;

    /** Makes the queue of a stream that Kiln created, or of one that it wraps. */
    WorkQueue(DeviceQueues siblings, DeviceContext context, long stream, boolean owned) {
        this.siblings = siblings;
        device = siblings.device;
        this.context = context;
        this.owned = owned;
        boolean isPerThread = !owned && context.isPerThread(stream);
        handle = isPerThread ? siblings.handles.take() : stream;
        perThread = isPerThread ? new PerThreadStream(context, stream, handle) : null;
        timeline = new Timeline(context, handle);
        dependencies = new Dependencies(this);
        faults = new FaultRecords(this);
        memory = siblings.takeLaunchMemory();
    }

    /** Returns the handle on which other libraries queue their work. */
    public long publicHandle() {
        return perThread == null ? handle : perThread.handle;
    }

    public boolean isOrdered() {
        return ordered;
    }

    public void setOrdered(boolean on) {
        ordered = on;
    }

    public void checkOpen() {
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
        timeline.submit(timeline.submitted() + 1);
        if (trace != null) {
            trace.end();
        }
        if (perThread != null) {
            perThread.join();
        }
    }

    /** Returns where to begin the JFR event of the work that is being queued, or null. {@link #submit} ends it. */
    public @Nullable StreamTrace trace() {
        if (!Tracing.isOn()) {
            return null;
        }
        if (trace == null) {
            trace = StreamTrace.open(context, device.info.id(), handle);
        }
        return trace;
    }

    /** Begins the JFR event of a copy or a fill, if those are recorded. */
    public void traceCopy(String kind, long bytes) {
        StreamTrace on = bytes > 0 ? trace() : null;
        if (on != null) {
            on.beginCopy(kind, bytes);
        }
    }

    /** Returns the device address of a fault record for the launch that is being queued. The caller holds the lock. */
    public long faultRecordFor(KernelSignature kernel) {
        return faults.arm(kernel);
    }

    /** Returns the address of adjacent records for a graph's kernels: if it can, the one that the graph last had. */
    public long faultRecordsFor(KernelSignature[] kernels, long lastAddress) {
        return faults.armAll(kernels, lastAddress);
    }

    /** Waits for a position, and leaves any failure for the next wait of a user. */
    void await(long position) {
        if (lifetime.tryEnter()) {
            try {
                timeline.await(position);
            } finally {
                lifetime.exit();
            }
        }
    }

    /**
     * Returns whether an event that was recorded here has been reached.
     *
     * @param spareCapture whether to answer no while the stream is being captured, since asking would invalidate that
     */
    public boolean isDone(long event, boolean spareCapture) {
        if (!enterForEvent()) {
            return true;
        }
        try {
            return !(spareCapture && context.isCapturing(handle)) && context.isEventDone(event);
        } finally {
            lifetime.exit();
        }
    }

    /** Waits for an event that was recorded here. */
    public void awaitEvent(long event) {
        if (enterForEvent()) {
            try {
                context.synchronizeEvent(event);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Makes a stream wait, on the device, for an event that was recorded here. */
    void makeWait(long otherStream, long event) {
        if (enterForEvent()) {
            try {
                context.waitEvent(otherStream, event);
            } finally {
                lifetime.exit();
            }
        }
    }

    /**
     * Keeps the stream alive for a call about one of its events, since a driver may read an event's stream. Returns false
     * if the stream is closed: closing waited for all its work, so the event is done and the driver need not be asked.
     */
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
    public void synchronize() {
        if (lifetime.tryEnter()) {
            try {
                dependencies.throwFaults(drain());
            } catch (DeviceLostException lost) {
                throw device.report(lost);
            } finally {
                lifetime.exit();
            }
        }
    }

    /** Waits for all work so far, and returns its position. The caller keeps the stream open. */
    public long drain() {
        followCaller();
        long position = timeline.submitted();
        try {
            context.synchronizeStream(handle);
            checked = position;
        } finally {
            timeline.reach(position);
        }
        return position;
    }

    /** Throws the faults of this queue's own work up to a position, which may not have been reached. */
    void throwOwnFaults(long position, boolean reached) {
        faults.throwAny(position);
        // The driver reports a failure once, and does not say which work failed. So it is not asked again for a
        // position that was checked, or an old wait would take a later launch's failure from the thread that waits for
        // it.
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
        WaitTrace wait = siblings.traceWait("closing");
        try {
            dependencies.throwFaults(drain());
        } catch (DeviceLostException lost) {
            lostAtClose = lost;
            device.noteLost(lost);
        } finally {
            timeline.report(Long.MAX_VALUE);
            lifetime.end();
            destroy();
            DeviceQueues.end(wait);
        }
    }

    private void destroy() {
        siblings.remove(this);
        dependencies.clear();
        try {
            if (trace != null) {
                trace.close();
            }
            faults.close();
            timeline.destroy();
            if (perThread != null) {
                perThread.destroy();
            }
            if (owned || perThread != null) {
                siblings.handles.give(handle);
            }
        } catch (RuntimeException e) {
            Failures.logFailedRelease(e);
        }
    }

    @Override
    public @Nullable String leakName() {
        return owned ? "A stream of " + device.info.id() : null;
    }
}
