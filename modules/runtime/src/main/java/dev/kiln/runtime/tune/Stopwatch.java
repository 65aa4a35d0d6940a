package dev.kiln.runtime.tune;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.device.OpenDevice;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Transfers;
import dev.kiln.runtime.order.NativeEvent;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.target.KilnException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Times candidates on the user's own buffers, and leaves those as they were. It has a stream of its own, so that no other
 * kernel's failed check is taken for a candidate's.
 */
final class Stopwatch {
    private static final int MOST_RUNS = 25;
    private static final int FEWEST_RUNS = 3;

    /** A candidate that has had this long gets no more than the fewest runs. */
    private static final long ENOUGH_NANOS = 50_000_000;

    /** One that has had this long gets no more at all. */
    private static final long TOO_MANY_NANOS = 500_000_000;

    /** More than a GPU's cache holds. */
    private static final long SCRATCH_BYTES = 256 << 20;

    private static final int FILLS = 4;

    private final OpenDevice device;
    private final String kernel;
    private final WorkQueue queue;
    private final Backup backup = new Backup();
    private @Nullable BufferView scratch;

    private static final class Runs {
        final List<Long> nanos = new ArrayList<>();

        /** By the host's clock, so that it bounds the copies too. */
        long spent;

        boolean wantsMore() {
            return nanos.size() < MOST_RUNS && spent < (nanos.size() < FEWEST_RUNS ? TOO_MANY_NANOS : ENOUGH_NANOS);
        }

        /** Of two in the middle it takes the shorter, since a disturbance only ever adds time. */
        long median() {
            nanos.sort(null);
            return nanos.get((nanos.size() - 1) / 2);
        }
    }

    private Stopwatch(OpenDevice device, String kernel) {
        this.device = device;
        this.kernel = kernel;
        queue = device.queues.create();
    }

    /** Returns each candidate's median time by its index. One that the driver will not launch is passed over. */
    static SortedMap<Integer, Long> time(OpenDevice device, String kernel, List<Candidate> candidates)
            throws InterruptedException {
        device.state.lifetime.enter();
        try {
            var stopwatch = new Stopwatch(device, kernel);
            try {
                stopwatch.allocate(candidates);
                return stopwatch.timeAndRestore(candidates);
            } finally {
                stopwatch.release();
            }
        } finally {
            device.state.lifetime.exit();
        }
    }

    private void allocate(List<Candidate> candidates) {
        candidates.forEach(candidate -> candidate.packed().addUses(backup));
        backup.allocate(device.pool, kernel);
        if (device.state.info.isGpu()) {
            try {
                scratch = Backup.allocateBytes(device.pool, Math.min(SCRATCH_BYTES, device.pool.freeBytes() / 4));
            } catch (OutOfDeviceMemoryException lessExactWithout) {
                scratch = null;
            }
        }
    }

    private SortedMap<Integer, Long> timeAndRestore(List<Candidate> candidates) throws InterruptedException {
        // Another thread's work on these buffers would see a trial's results, or be undone.
        backup.accesses.lockResources();
        try {
            backup.save(queue);
            boolean lost = false;
            try {
                return takeTurns(candidates);
            } catch (DeviceLostException e) {
                lost = true;
                throw e;
            } finally {
                if (!lost) {
                    backup.restore(queue);
                    queue.drain();
                }
            }
        } finally {
            backup.accesses.unlockResources();
        }
    }

    /** Turns share out any drift of the clock speed. The first is a warm-up. */
    private SortedMap<Integer, Long> takeTurns(List<Candidate> candidates) throws InterruptedException {
        SortedMap<Integer, Runs> all = new TreeMap<>();
        for (Candidate candidate : candidates) {
            run(candidate);
        }
        for (boolean any = true; any; ) {
            any = false;
            for (Candidate candidate : candidates) {
                Runs runs = all.computeIfAbsent(candidate.index, _ -> new Runs());
                if (candidate.fits() && runs.wantsMore()) {
                    long start = System.nanoTime();
                    runs.nanos.add(run(candidate));
                    runs.spent += System.nanoTime() - start;
                    any = true;
                }
            }
        }
        SortedMap<Integer, Long> medians = new TreeMap<>();
        for (Candidate candidate : candidates) {
            Runs runs = all.get(candidate.index);
            if (runs != null && candidate.fits()) {
                medians.put(candidate.index, runs.median());
            }
        }
        return medians;
    }

    private long run(Candidate candidate) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        var start = new NativeEvent(queue);
        var end = new NativeEvent(queue);
        try {
            backup.restore(queue);
            // This empties a GPU's cache, and keeps it busy until the launch is queued, which hides the host's delay.
            for (int i = 0; scratch != null && i < FILLS; i++) {
                Transfers.fill(scratch, 0, queue);
            }
            start.record();
            try {
                candidate.packed().submit(queue, false, false);
            } catch (DriverException | IllegalArgumentException refused) {
                // A device that compiles nothing learns the size of a shared array only now.
                candidate.passOver(refused);
            }
            end.record();
            await(candidate);
            return Math.round(1e6 * end.millisSince(start));
        } catch (DeviceLostException e) {
            throw device.state.report(new DeviceLostException(
                    e.call(),
                    e.code(),
                    "while the choice " + candidate.choice + " of " + kernel + " was timed: " + e.getMessage()));
        } finally {
            start.dispose();
            end.dispose();
        }
    }

    private void await(Candidate candidate) {
        try {
            queue.synchronize();
        } catch (DeviceLostException lost) {
            throw lost;
        } catch (RuntimeException | Error failure) {
            // A kernel may throw any of the JDK's errors.
            throw new KilnException(
                    kernel + " failed while its choice " + candidate.choice + " was timed: " + failure
                            + ". The buffers are as they were. Correct the kernel or its arguments, or leave that"
                            + " choice out",
                    failure);
        }
    }

    private void release() {
        try {
            queue.dispose();
        } finally {
            backup.release();
            if (scratch != null) {
                scratch.resource.dispose();
            }
        }
    }
}
