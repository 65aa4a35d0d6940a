package dev.kiln.cli.timing;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Event;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Times a launch by running it again and again, each time on what its buffers held before its first run. */
public final class Timing implements AutoCloseable {
    private static final int MAX_RUNS = 25;
    private static final Duration ENOUGH = Duration.ofMillis(500);

    /** More than a GPU's cache holds. */
    private static final long SCRATCH_BYTES = 256 << 20;

    private static final int FILLS = 8;

    private final Device device;
    private final Map<Buffer, Buffer> originals = new HashMap<>();

    public Timing(Device device) {
        this.device = device;
    }

    /** Copies a flat buffer, which the kernel has not seen yet. */
    public void remember(Buffer buffer) {
        originals.put(buffer, device.allocate(buffer.type(), buffer.length()).copyFrom(buffer));
    }

    /** Returns the times, shortest first. The launch must have run before, so that none of them includes loading it. */
    public List<Duration> measure(Launch launch) {
        long bytes = device.info().isGpu() ? Math.min(SCRATCH_BYTES, device.freeMemory() / 2) : 0;
        List<Duration> times = new ArrayList<>();
        try (Buffer scratch = device.allocate(ElementType.I32, bytes / Integer.BYTES)) {
            // The first pair of events loads their own code.
            var _ = time(() -> {}, scratch);
            long end = System.nanoTime() + ENOUGH.toNanos();
            do {
                originals.forEach(Buffer::copyFrom);
                times.add(time(launch::launch, scratch));
            } while (times.size() < MAX_RUNS && System.nanoTime() - end < 0);
        }
        times.sort(null);
        return times;
    }

    private Duration time(Runnable work, Buffer scratch) {
        // This empties a GPU's cache, and keeps it busy until the work is queued, so that no wait for this thread
        // counts.
        for (int i = 0; i < FILLS; i++) {
            scratch.fill(0);
        }
        try (Event start = device.stream().record()) {
            work.run();
            try (Event end = device.stream().record()) {
                device.synchronize();
                return end.elapsedSince(start);
            }
        }
    }

    @Override
    public void close() {
        originals.values().forEach(Buffer::close);
    }
}
