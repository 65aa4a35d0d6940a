package dev.kiln.runtime.graph;

import dev.kiln.runtime.Launch;
import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.lifetime.DeviceCleaner;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.GraphMemory;
import dev.kiln.runtime.order.Step;
import dev.kiln.runtime.order.WorkQueue;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A graph's steps and their native side, which the cleaner disposes of if this is dropped. Safe for many threads. */
public final class Replay {
    private final DeviceQueues queues;
    private final DeviceState device;

    /** The steps that are not empty. */
    private final List<Step> work = new ArrayList<>();

    /** Null before the first capture, and once closed. */
    private @Nullable Recording recording;

    private @Nullable Executable executable;
    private DeviceCleaner.@Nullable Entry executableEntry;
    private boolean closed;

    /** Whether the steps have changed since the last replay that was queued. */
    private boolean changed;

    /** Whether the footprint is out of date. */
    private boolean usesChanged;

    /** What one capture gave. */
    private record Recording(
            List<Step> steps, List<Launch> launches, Footprint footprint, DeviceCleaner.Entry memory) {}

    public Replay(DeviceQueues queues) {
        this.queues = queues;
        device = queues.device;
    }

    /** Replaces the steps by those that a body gives a queue. If it throws, nothing changes. */
    public void capture(WorkQueue queue, Runnable body) {
        var memory = new GraphMemory(queues);
        DeviceCleaner.Entry unused;
        device.lifetime.enter();
        try {
            checkOpen();
            unused = device.cleaner.track(this, memory);
        } finally {
            device.lifetime.exit();
        }
        try {
            // No lock is held, since the body may do anything, even close the device.
            List<Step> steps = Capture.record(queue, memory, body);
            Recording old = replace(new Recording(steps, launchesAmong(steps), new Footprint(steps, memory), unused));
            unused = old == null ? null : old.memory;
        } finally {
            if (unused != null) {
                unused.close();
            }
        }
    }

    private static List<Launch> launchesAmong(List<Step> steps) {
        List<Launch> launches = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof LaunchStep launch) {
                launches.add(launch.launch);
            }
        }
        return List.copyOf(launches);
    }

    private synchronized @Nullable Recording replace(Recording next) {
        checkOpen();
        Recording old = recording;
        recording = next;
        changed = true;
        usesChanged = true;
        return old;
    }

    private synchronized void checkOpen() {
        device.lifetime.check();
        if (closed) {
            throw new IllegalStateException("the graph is closed");
        }
    }

    private Recording recording() {
        checkOpen();
        return Objects.requireNonNull(recording);
    }

    public synchronized List<Launch> launches() {
        return recording().launches;
    }

    /** Adds the steps, as they are now, to another capture. The function copies a launch. */
    public synchronized void addTo(Capture capture, WorkQueue queue, Function<Launch, Step> copier) {
        Recording current = recording();
        refresh(current);
        current.footprint.checkOpen();
        capture.share(current.footprint.memory);
        for (Step step : current.steps) {
            capture.add(queue, step instanceof LaunchStep launch ? copier.apply(launch.launch) : step);
        }
    }

    public void launch(WorkQueue queue) {
        device.lifetime.enter();
        try {
            submit(queue);
        } finally {
            device.lifetime.exit();
            Reference.reachabilityFence(this);
        }
    }

    private synchronized void submit(WorkQueue queue) {
        Recording current = recording();
        refresh(current);
        current.footprint.checkOpen();
        Executable graph = changed ? executableFor(current) : Objects.requireNonNull(executable);
        AccessSet accesses = current.footprint.accesses;
        accesses.begin(queue, queue.isOrdered());
        try {
            graph.queue(queue, work, changed);
            changed = false;
        } finally {
            accesses.end(queue);
        }
    }

    /** Takes up the user's changes to the launches. */
    private void refresh(Recording current) {
        for (int i = 0; i < current.steps.size(); i++) {
            if (current.steps.get(i) instanceof LaunchStep launch) {
                LaunchStep.Change change = launch.refresh();
                changed |= change != LaunchStep.Change.NOTHING;
                usesChanged |= change == LaunchStep.Change.USES;
            }
        }
        if (usesChanged) {
            current.footprint.gather();
            usesChanged = false;
        }
    }

    /** Returns the executable that suits the steps, which is the last one if it can be, and adds it to their accesses. */
    private Executable executableFor(Recording current) {
        work.clear();
        for (int i = 0; i < current.steps.size(); i++) {
            if (!current.steps.get(i).isEmpty()) {
                work.add(current.steps.get(i));
            }
        }
        Executable graph = executable;
        if (graph == null || !graph.suits(work)) {
            closeExecutable();
            current.footprint.gather(); // Drops the old one.
            graph = new Executable(queues, work);
            executable = graph;
            executableEntry = device.cleaner.track(this, graph);
        }
        current.footprint.add(graph, true);
        return graph;
    }

    private void closeExecutable() {
        if (executableEntry != null) {
            executableEntry.close();
        }
        executable = null;
        executableEntry = null;
    }

    /** Releases the native side once queued replays have ended, and lets go of the buffers and kernels. */
    public synchronized void close() {
        closed = true;
        closeExecutable();
        if (recording != null) {
            recording.memory.close();
        }
        recording = null;
        work.clear();
    }
}
