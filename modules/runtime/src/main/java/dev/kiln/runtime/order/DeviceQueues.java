package dev.kiln.runtime.order;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.trace.Tracing;
import dev.kiln.runtime.trace.WaitTrace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A device's open queues, and what they share. Safe for many threads at once. */
public final class DeviceQueues {
    public final DeviceState device;
    public final DeferredReleases releases = new DeferredReleases();

    final StreamHandles handles;
    final FaultPages faultPages;

    private final Set<WorkQueue> open = new LinkedHashSet<>();
    private final ArrayDeque<LaunchMemory> spareLaunchMemory = new ArrayDeque<>();
    private volatile @Nullable WorkQueue defaultQueue;
    private volatile boolean several;

    /** Null until the device's first capture, so that other programs' launches look no further. */
    private volatile @Nullable ThreadLocal<@Nullable Capture> captures;

    public DeviceQueues(DeviceState device) {
        this.device = device;
        handles = new StreamHandles(device);
        faultPages = new FaultPages(device);
    }

    /** Creates the default queue, in a context that the device has not been given yet. */
    public void createDefault(DeviceContext context) {
        defaultQueue = add(new WorkQueue(this, context, context.createStream(), true));
    }

    /** Waits for the context if it is still being created. */
    public WorkQueue defaultQueue() {
        if (defaultQueue == null) {
            device.context();
        }
        return Objects.requireNonNull(defaultQueue);
    }

    public WorkQueue create() {
        return add(new WorkQueue(this, device.context(), handles.take(), true));
    }

    /** Returns a queue for a stream that another library owns. */
    public WorkQueue wrap(long stream) {
        return add(new WorkQueue(this, device.context(), stream, false));
    }

    /** Returns the capture that the calling thread is making on this device, if any. */
    public @Nullable Capture capture() {
        ThreadLocal<@Nullable Capture> byThread = captures;
        return byThread == null ? null : byThread.get();
    }

    /** Sets the calling thread's capture, and returns the one that it had. Kiln sets none around work of its own. */
    public @Nullable Capture exchangeCapture(@Nullable Capture next) {
        Capture previous = capture();
        if (next != previous) {
            capturesByThread().set(next);
        }
        return previous;
    }

    private synchronized ThreadLocal<@Nullable Capture> capturesByThread() {
        if (captures == null) {
            captures = new ThreadLocal<>();
        }
        return captures;
    }

    /** Refuses, during the calling thread's capture, what a graph cannot hold. */
    public void checkNotCapturing(String what, String remedy) {
        if (capture() != null) {
            throw new IllegalStateException(
                    "cannot capture " + what + ", since nothing runs during a capture. " + remedy);
        }
    }

    /** Begins the JFR event of a call that blocks, or returns null if none is recorded. */
    public @Nullable WaitTrace traceWait(String waitedFor) {
        return Tracing.isOn() ? new WaitTrace(device.info, waitedFor) : null;
    }

    public static void end(@Nullable WaitTrace wait) {
        if (wait != null) {
            wait.end();
        }
    }

    /** Waits for the work of every queue, and throws the first failure. */
    public void synchronize() {
        device.context();
        for (WorkQueue queue : all()) {
            queue.synchronize();
        }
        releases.poll();
    }

    /** Closes every queue, and only then throws what failed on them. */
    public void close() {
        List<Throwable> failures = new ArrayList<>();
        for (WorkQueue queue : all()) {
            try {
                queue.dispose();
            } catch (RuntimeException | AssertionError e) {
                failures.add(e);
            }
        }
        faultPages.close();
        Failures.throwFirst(failures);
    }

    /** Returns the open queues, oldest first. */
    synchronized List<WorkQueue> all() {
        return new ArrayList<>(open);
    }

    boolean hasSeveral() {
        return several;
    }

    private synchronized WorkQueue add(WorkQueue queue) {
        open.add(queue);
        several = open.size() > 1;
        return queue;
    }

    synchronized void remove(WorkQueue queue) {
        open.remove(queue);
        several = open.size() > 1;
        spareLaunchMemory.push(queue.memory);
    }

    synchronized LaunchMemory takeLaunchMemory() {
        return spareLaunchMemory.isEmpty() ? new LaunchMemory() : spareLaunchMemory.pop();
    }
}
