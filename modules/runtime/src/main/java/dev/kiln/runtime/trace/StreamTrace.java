package dev.kiln.runtime.trace;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.spi.DeviceContext;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Times one stream's work between pairs of the driver's events, and never waits for them: a JFR event is committed by the
 * first call that finds its work done. Whoever holds the stream's lock begins a piece of work, queues it, and ends it.
 */
public final class StreamTrace {
    /** More than a driver's queue holds. Work beyond it, as on a stream that another library is capturing, is not timed. */
    private static final int MOST_PENDING = 4096;

    private static final Set<StreamTrace> OPEN = ConcurrentHashMap.newKeySet();

    private final DeviceContext context;
    private final String device;
    private final long stream;
    private final ArrayDeque<Timer> pending = new ArrayDeque<>();
    private final ArrayDeque<Timer> spare = new ArrayDeque<>();
    private Events.@Nullable Work current;
    private @Nullable Timer timer;

    private static final class Timer {
        final long start;
        final long end;
        Events.@Nullable Work work;

        Timer(DeviceContext context) {
            start = context.createEvent(true);
            end = context.createEvent(true);
        }
    }

    private StreamTrace(DeviceContext context, String device, long stream) {
        this.context = context;
        this.device = device;
        this.stream = stream;
    }

    public static StreamTrace open(DeviceContext context, String device, long stream) {
        var trace = new StreamTrace(context, device, stream);
        OPEN.add(trace);
        return trace;
    }

    public void beginLaunch(String kernel, String grid, String block, int sharedBytes) {
        var event = new Events.Launch();
        event.kernel = kernel;
        event.grid = grid;
        event.block = block;
        event.sharedBytes = sharedBytes;
        begin(event);
    }

    public void beginGraph(String kernels, int steps) {
        var event = new Events.GraphLaunch();
        event.kernels = kernels;
        event.steps = steps;
        begin(event);
    }

    public void beginCopy(String kind, long bytes) {
        var event = new Events.Copy();
        event.kind = kind;
        event.bytes = bytes;
        begin(event);
    }

    private synchronized void begin(Events.Work event) {
        if (!event.isEnabled()) {
            return;
        }
        event.device = device;
        event.stream = stream;
        event.queuedBy = Thread.currentThread().getName();
        if (commitFinished() < MOST_PENDING && !context.isCapturing(stream)) {
            if (spare.isEmpty()) {
                spare.push(new Timer(context));
            }
            context.recordEvent(spare.getFirst().start, stream);
            timer = spare.getFirst();
        }
        current = event;
        event.begin();
    }

    /** Ends the work that was begun, if any was. */
    public synchronized void end() {
        Events.Work event = current;
        Timer started = timer;
        current = null;
        timer = null;
        if (event == null) {
            return;
        }
        event.end();
        if (started == null) {
            event.commit();
        } else {
            context.recordEvent(started.end, stream);
            started.work = event;
            spare.remove(started);
            pending.add(started);
        }
    }

    /** Commits the events of work that has ended, and returns how many are left. */
    public synchronized int commitFinished() {
        try {
            // Asking about an event would spoil another library's capture of its stream.
            if (!pending.isEmpty() && !context.isCapturing(stream)) {
                while (!pending.isEmpty() && context.isEventDone(pending.getFirst().end)) {
                    commitOldest(
                            Math.round(1e6 * context.elapsedMillis(pending.getFirst().start, pending.getFirst().end)));
                }
            }
        } catch (DriverException failed) {
            // The next wait reports a lost device. The launches that led to it belong in the recording.
            commitUntimed();
        }
        return pending.size();
    }

    private void commitUntimed() {
        while (!pending.isEmpty()) {
            commitOldest(Long.MIN_VALUE);
        }
    }

    private void commitOldest(long nanos) {
        Timer oldest = pending.removeFirst();
        spare.add(oldest);
        Events.Work event = Objects.requireNonNull(oldest.work);
        event.deviceTime = nanos;
        event.commit();
    }

    static int commitAllFinished() {
        int left = 0;
        for (StreamTrace trace : OPEN) {
            left += trace.commitFinished();
        }
        return left;
    }

    /** Destroys the timers of a stream that has reached its end. */
    public synchronized void close() {
        OPEN.remove(this);
        commitFinished();
        commitUntimed();
        for (Timer unused = spare.poll(); unused != null; unused = spare.poll()) {
            context.destroyEvent(unused.start);
            context.destroyEvent(unused.end);
        }
    }
}
