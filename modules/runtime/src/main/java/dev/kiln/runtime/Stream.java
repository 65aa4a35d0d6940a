package dev.kiln.runtime;

import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.trace.WaitTrace;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * A queue of work on a device. Its work runs in order, and may overlap that of other streams.
 *
 * <p>Kiln orders streams by the buffers that they share: work waits, on the device, for another stream's earlier writes
 * to its buffers, and a write also waits for earlier reads. Any thread may use a stream, and several at once.
 *
 * <p>The caller closes a stream that it created or wrapped. A cleaner closes a forgotten one.
 */
public final class Stream implements AutoCloseable {
    private final Device device;
    private final WorkQueue queue;
    private final DeviceCleaner.@Nullable Entry entry;

    Stream(Device device, WorkQueue queue, boolean closeable) {
        this.device = device;
        this.queue = queue;
        entry = closeable ? device.state.cleaner.track(this, queue) : null;
    }

    /** Returns the device. */
    public Device device() {
        return device;
    }

    /** Returns the driver's handle, such as a {@code CUstream}. It is valid until this stream is closed. */
    public long handle() {
        queue.checkOpen();
        return queue.publicHandle();
    }

    /**
     * Sets whether later work waits for other streams' use of its buffers. If not, the caller orders it with events.
     * Closing a buffer, and reading it from the host, still wait for this stream.
     *
     * @return this stream
     * @throws IllegalStateException for the default stream, which every user of the device shares
     */
    public Stream setOrdered(boolean ordered) {
        if (entry == null && !ordered) {
            throw new IllegalStateException("the default stream is always ordered. Use Device.newStream()");
        }
        queue.checkOpen();
        queue.setOrdered(ordered);
        return this;
    }

    /**
     * Runs a body, and records the launches, copies and fills that it gives this stream, without running any. The caller
     * closes the graph. If the body throws, so does this, and the stream is as it was.
     *
     * <p>Only the calling thread is captured: what other threads give the stream meanwhile runs as usual. The body may
     * compile kernels, allocate buffers, and capture or launch other graphs. It gets an {@link IllegalStateException} for a
     * blocking copy, a {@code synchronize}, an event, and work for another stream of this device.
     */
    public Graph capture(Runnable body) {
        return new Graph(this).update(body);
    }

    /** Returns a new event that stands for the work queued so far. */
    public Event record() {
        queue.siblings.checkNotCapturing("an event", "Record it before or after Graph.launch");
        device.state.lifetime.enter();
        try {
            return new Event(device, queue);
        } finally {
            device.state.lifetime.exit();
            Reference.reachabilityFence(this);
        }
    }

    /** Holds back later work until an event of the same device is reached. The caller does not wait. */
    public void waitFor(Event event) {
        try {
            device.checkOwns(event.device(), "event");
            queue.siblings.checkNotCapturing("a wait for an event", "Call waitFor before Graph.launch");
            event.makeWait(queue);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Waits for the work queued so far, and throws the exception of a kernel that failed a check. */
    public void synchronize() {
        queue.siblings.checkNotCapturing("a wait for a stream", "Synchronize after Graph.launch");
        device.state.lifetime.enter();
        WaitTrace wait = queue.siblings.traceWait("stream");
        try {
            queue.checkOpen();
            queue.synchronize();
            device.open.queues.releases.poll();
        } finally {
            device.state.lifetime.exit();
            DeviceQueues.end(wait);
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Waits as {@link #synchronize} does, and gives the stream up. Its events still work. Closing twice is harmless, and
     * the default stream closes only with its device.
     */
    @Override
    public void close() {
        if (entry != null) {
            entry.close();
        }
    }

    WorkQueue queueOn(Device user) {
        user.checkOwns(device, "stream");
        return queue;
    }
}
