package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** One open device. A stream is a command queue, which is flushed at once so that work starts without a wait. */
final class OpenclContext implements DeviceContext {
    private static final int PROFILING = 1 << 1;
    private static final int ALIGNMENT = 256;
    private static final int DRIVERS_ALIGNMENT = 128;
    static final int PADDING = ALIGNMENT - DRIVERS_ALIGNMENT;
    private static final int SUGGESTED_THREADS = 256;

    private final Hardware hardware;
    private final Api api;
    private final long context;
    private final AtomicLong handles = new AtomicLong();
    private final Map<Long, Marker> events = new ConcurrentHashMap<>();
    private final Map<Long, Program> programs = new ConcurrentHashMap<>();
    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

    /** The start of the allocation that each aligned address lies in. */
    private final Map<Long, Long> allocations = new ConcurrentHashMap<>();

    OpenclContext(Hardware hardware) {
        this.hardware = hardware;
        api = hardware.api;
        try (Arena arena = Arena.ofConfined()) {
            context = api.create(
                    Call.clCreateContext,
                    0,
                    1,
                    arena.allocateFrom(JAVA_LONG, hardware.id).address(),
                    0,
                    0);
        }
    }

    @Override
    public long freeMemory() {
        return -1;
    }

    @Override
    public long allocate(long bytes) {
        long start = allocate(Call.clDeviceMemAllocINTEL, context, hardware.id, 0, bytes + PADDING, DRIVERS_ALIGNMENT);
        long address = (start + ALIGNMENT - 1) & -ALIGNMENT;
        allocations.put(address, start);
        return address;
    }

    private long allocate(Call call, long... arguments) {
        try {
            return api.create(call, arguments);
        } catch (DriverException e) {
            throw new OutOfDeviceMemoryException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public void free(long address) {
        api.run(Call.clMemFreeINTEL, context, requireNonNull(allocations.remove(address)));
    }

    @Override
    public long allocatePinned(long bytes) {
        return allocate(Call.clHostMemAllocINTEL, context, 0, bytes, DRIVERS_ALIGNMENT);
    }

    @Override
    public void freePinned(long hostAddress) {
        api.run(Call.clMemFreeINTEL, context, hostAddress);
    }

    @Override
    public long createStream() {
        return api.create(Call.clCreateCommandQueue, context, hardware.id, PROFILING);
    }

    @Override
    public void destroyStream(long stream) {
        api.run(Call.clReleaseCommandQueue, stream);
    }

    @Override
    public void synchronizeStream(long stream) {
        api.run(Call.clFinish, stream);
    }

    @Override
    public long createEvent(boolean timing) {
        long handle = handles.incrementAndGet();
        events.put(handle, new Marker(api));
        return handle;
    }

    private Marker marker(long event) {
        return requireNonNull(events.get(event));
    }

    @Override
    public void destroyEvent(long event) {
        requireNonNull(events.remove(event)).replace(0);
    }

    @Override
    public void recordEvent(long event, long stream) {
        marker(event).record(stream);
    }

    @Override
    public void waitEvent(long stream, long event) {
        marker(event).holdBack(stream);
    }

    @Override
    public boolean isEventDone(long event) {
        return marker(event).isDone();
    }

    @Override
    public void synchronizeEvent(long event) {
        marker(event).await();
    }

    @Override
    public double elapsedMillis(long start, long end) {
        return (marker(end).nanos() - marker(start).nanos()) / 1e6;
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
        api.run(Call.clEnqueueMemcpyINTEL, stream, 0, to, from, bytes, 0, 0, 0);
        api.run(Call.clFlush, stream);
    }

    @Override
    public void fill(long stream, long address, int pattern, int patternBytes, long count) {
        try (Arena arena = Arena.ofConfined()) {
            long bytes = arena.allocateFrom(JAVA_INT, pattern).address();
            api.run(Call.clEnqueueMemFillINTEL, stream, address, bytes, patternBytes, count * patternBytes, 0, 0, 0);
        }
        api.run(Call.clFlush, stream);
    }

    @Override
    public long loadModule(GpuObject object) {
        long handle = handles.incrementAndGet();
        programs.put(handle, Signals.keep(() -> new Program(hardware, context, object)));
        return handle;
    }

    @Override
    public synchronized void unloadModule(long module) {
        requireNonNull(programs.remove(module)).release().forEach(entries::remove);
    }

    @Override
    public synchronized long function(long module, KernelSignature kernel) {
        Entry entry = requireNonNull(programs.get(module)).entry(kernel);
        entries.put(entry.handle, entry);
        return entry.handle;
    }

    private Entry entry(long function) {
        return requireNonNull(entries.get(function));
    }

    @Override
    public Optional<Region> global(long module, String symbol) {
        return Optional.empty();
    }

    @Override
    public int maxThreads(long function) {
        return entry(function).maxThreads;
    }

    @Override
    public int staticSharedBytes(long function) {
        return entry(function).staticSharedBytes;
    }

    @Override
    public int suggestBlockSize(long function, int sharedBytes) {
        return Math.min(SUGGESTED_THREADS, maxThreads(function));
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
        entry(function)
                .launch(
                        stream,
                        new int[] {gridX, gridY, gridZ},
                        new int[] {blockX, blockY, blockZ},
                        sharedBytes,
                        arguments);
        api.run(Call.clFlush, stream);
    }

    @Override
    public void close() {
        api.run(Call.clReleaseContext, context);
    }
}
