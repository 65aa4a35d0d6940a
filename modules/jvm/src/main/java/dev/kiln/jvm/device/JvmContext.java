package dev.kiln.jvm.device;

import dev.kiln.jvm.schedule.Failures;
import dev.kiln.jvm.schedule.GridRun;
import dev.kiln.jvm.schedule.Job;
import dev.kiln.jvm.schedule.Triple;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.memory.Bytes;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The JVM as an open device. Each call does its work before it returns, so a debugger that stops in a kernel finds the
 * program at its launch. A stream is then only a place for a failure to wait, and an event only a time.
 */
final class JvmContext implements DeviceContext {
    private static final int ALIGNMENT = 256;
    private static final int SUGGESTED_BLOCK = 256;
    private static final AtomicLong HANDLES = new AtomicLong(1 << 8);

    /** By stream. It is shared by all open devices, since one may wrap a stream of another. */
    private static final Map<Long, Throwable> FAILURES = new ConcurrentHashMap<>();

    private record Allocation(Arena arena, long bytes) {}

    /** The functions of a module have the handles that follow its own. */
    private final NavigableMap<Long, List<Program>> modules = new ConcurrentSkipListMap<>();

    private final Map<Long, Allocation> allocations = new HashMap<>();
    private final Map<Long, Long> eventNanos = new ConcurrentHashMap<>();
    private final DeviceInfo device;

    /** Virtual threads need a platform thread to carry them, and the caller may be none. */
    private final ExecutorService carrier = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("kiln-jvm").factory());

    private long used;

    JvmContext(DeviceInfo device) {
        this.device = device;
    }

    @Override
    public boolean isHostMemory() {
        return true;
    }

    @Override
    public synchronized long freeMemory() {
        return device.totalMemory() - used;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    public synchronized long allocate(long bytes) {
        if (bytes > freeMemory()) {
            throw new OutOfDeviceMemoryException("the device jvm cannot allocate " + bytes + " bytes, with " + used
                    + " of its " + device.totalMemory() + " in use. It has as much as the Java heap, so raise -Xmx");
        }
        var arena = Arena.ofShared();
        long address = arena.allocate(bytes, ALIGNMENT).address();
        allocations.put(address, new Allocation(arena, bytes));
        used += bytes;
        return address;
    }

    @Override
    public synchronized void free(long address) {
        Allocation allocation = Objects.requireNonNull(allocations.remove(address));
        used -= allocation.bytes;
        allocation.arena.close();
    }

    @Override
    public long allocatePinned(long bytes) {
        return allocate(bytes);
    }

    @Override
    public void freePinned(long hostAddress) {
        free(hostAddress);
    }

    @Override
    public long createStream() {
        return HANDLES.getAndIncrement();
    }

    @Override
    public void destroyStream(long stream) {
        FAILURES.remove(stream);
    }

    @Override
    public void synchronizeStream(long stream) {
        checkStream(stream);
    }

    @Override
    public void checkStream(long stream) {
        Throwable failure = FAILURES.remove(stream);
        if (failure != null) {
            Failures.rethrow(failure);
        }
    }

    @Override
    public long createEvent(boolean timing) {
        return HANDLES.getAndIncrement();
    }

    @Override
    public void destroyEvent(long event) {
        eventNanos.remove(event);
    }

    @Override
    public void recordEvent(long event, long stream) {
        eventNanos.put(event, System.nanoTime());
    }

    @Override
    public void waitEvent(long stream, long event) {}

    @Override
    public boolean isEventDone(long event) {
        return true;
    }

    @Override
    public void synchronizeEvent(long event) {}

    @Override
    public double elapsedMillis(long start, long end) {
        return (eventNanos.getOrDefault(end, 0L) - eventNanos.getOrDefault(start, 0L)) / 1e6;
    }

    @Override
    public void copyToDevice(long stream, long deviceAddress, long hostAddress, long bytes) {
        copyOnDevice(stream, deviceAddress, hostAddress, bytes);
    }

    @Override
    public void copyToHost(long stream, long hostAddress, long deviceAddress, long bytes) {
        copyOnDevice(stream, hostAddress, deviceAddress, bytes);
    }

    @Override
    public void copyOnDevice(long stream, long to, long from, long bytes) {
        Bytes.at(to, bytes).copyFrom(Bytes.at(from, bytes));
    }

    @Override
    public void fill(long stream, long address, int pattern, int patternBytes, long count) {
        MemorySegment memory = Bytes.at(address, count * patternBytes);
        for (long i = 0; i < count; i++) {
            Bytes.put(memory, i * patternBytes, patternBytes, pattern);
        }
    }

    @Override
    public long loadModule(GpuObject object) {
        List<Program> programs = Objects.requireNonNull(Programs.in(object));
        long module = HANDLES.getAndAdd(programs.size() + 1);
        modules.put(module, programs);
        return module;
    }

    @Override
    public void unloadModule(long module) {
        modules.remove(module);
    }

    @Override
    public long function(long module, KernelSignature kernel) {
        return module
                + 1
                + Objects.requireNonNull(modules.get(module)).stream()
                        .map(Program::signature)
                        .toList()
                        .indexOf(kernel);
    }

    @Override
    public Optional<Region> global(long module, String symbol) {
        return Optional.empty();
    }

    @Override
    public int maxThreads(long function) {
        return device.maxThreadsPerBlock();
    }

    @Override
    public int staticSharedBytes(long function) {
        return 0;
    }

    @Override
    public int suggestBlockSize(long function, int sharedBytes) {
        return SUGGESTED_BLOCK;
    }

    @Override
    public void launch(
            long function,
            long stream,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            MemorySegment arguments,
            int argumentBytes,
            MemorySegment scratch) {
        Map.Entry<Long, List<Program>> module = modules.lowerEntry(function);
        Job job = module.getValue()
                .get((int) (function - module.getKey() - 1))
                .prepare(
                        arguments,
                        new Triple(gridX, gridY, gridZ),
                        new Triple(blockX, blockY, blockZ),
                        device.maxSharedBytes() - sharedBytes,
                        device);
        try {
            CompletableFuture.runAsync(() -> run(job, stream), carrier).join();
        } catch (CompletionException e) {
            Failures.rethrow(Objects.requireNonNull(e.getCause()));
        }
    }

    private static void run(Job job, long stream) {
        Throwable failure = new GridRun(job).run();
        if (failure != null) {
            FAILURES.putIfAbsent(stream, failure);
        }
        try {
            job.memory().storeArrays();
        } catch (NullPointerException stored) {
            FAILURES.putIfAbsent(stream, new NullPointerException(stored.getMessage() + ", in " + job.kernel()));
        }
    }

    @Override
    public void close() {
        carrier.close();
    }
}
