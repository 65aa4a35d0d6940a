package dev.kiln.host.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.sanitizer.Sanitizer;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The host as an open device. */
final class HostContext implements DeviceContext {
    /** Long enough for a vectorised loop, and short enough for what paused threads keep to stay in the cache. */
    private static final int SUGGESTED_BLOCK = 256;

    /** Shared by all open devices, since one may wrap a stream of another, as with a GPU. */
    private static final Handles<HostStream> STREAMS = new Handles<>("stream");

    private record Loaded(HostModule code, List<Long> functions) {}

    private final Handles<HostEvent> events = new Handles<>("event");
    private final Handles<Loaded> modules = new Handles<>("module");
    private final Handles<Entry> functions = new Handles<>("function");
    private final long totalMemory;
    private final WorkerPool workers;
    private final StreamThreads threads;
    private final @Nullable Sanitizer sanitizer;

    HostContext(DeviceInfo device) {
        totalMemory = device.totalMemory();
        workers = new WorkerPool(device.multiprocessors());
        threads = new StreamThreads(workers);
        sanitizer = device.target().flag(TargetAttribute.SANITIZE) ? SanitizerSupport.open(totalMemory) : null;
    }

    @Override
    public boolean isHostMemory() {
        return true;
    }

    @Override
    public long freeMemory() {
        return totalMemory
                - Heap.used()
                + (sanitizer == null ? 0 : sanitizer.memory().heldBack());
    }

    @Override
    public long allocate(long bytes) {
        return sanitizer == null
                ? Heap.allocate(bytes, totalMemory)
                : sanitizer.memory().allocate(bytes);
    }

    @Override
    public void free(long address) {
        if (sanitizer == null) {
            Heap.free(address);
        } else {
            sanitizer.memory().free(address);
        }
    }

    @Override
    public void addForeignMemory(long address, long bytes) {
        Objects.requireNonNull(sanitizer).memory().addForeign(address, bytes);
    }

    @Override
    public void removeForeignMemory(long address, long bytes) {
        Objects.requireNonNull(sanitizer).memory().removeForeign(address, bytes);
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
        return STREAMS.add(new HostStream(threads));
    }

    @Override
    public void destroyStream(long stream) {
        STREAMS.remove(stream);
    }

    @Override
    public void synchronizeStream(long stream) {
        STREAMS.get(stream).synchronize();
    }

    @Override
    public void checkStream(long stream) {
        STREAMS.get(stream).check();
    }

    @Override
    public long createEvent(boolean timing) {
        return events.add(new HostEvent(timing));
    }

    @Override
    public void destroyEvent(long event) {
        events.remove(event);
    }

    @Override
    public void recordEvent(long event, long stream) {
        events.get(event).record(STREAMS.get(stream));
    }

    @Override
    public void waitEvent(long stream, long event) {
        Runnable wait = events.get(event).pendingWait();
        if (wait != null) {
            STREAMS.get(stream).submit(wait);
        }
    }

    @Override
    public boolean isEventDone(long event) {
        return events.get(event).isDone();
    }

    @Override
    public void synchronizeEvent(long event) {
        Runnable wait = events.get(event).pendingWait();
        if (wait != null) {
            wait.run();
        }
    }

    @Override
    public double elapsedMillis(long start, long end) {
        return (events.get(end).nanos() - events.get(start).nanos()) / 1e6;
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
        STREAMS.get(stream).submit(() -> Heap.copy(to, from, bytes));
    }

    @Override
    public void fill(long stream, long address, int pattern, int patternBytes, long count) {
        STREAMS.get(stream).submit(() -> Heap.fill(address, pattern, patternBytes, count * patternBytes));
    }

    @Override
    public long loadModule(GpuObject object) {
        return modules.add(new Loaded(new HostModule(object, sanitizer), new ArrayList<>()));
    }

    @Override
    public void unloadModule(long module) {
        Loaded loaded = modules.remove(module);
        synchronized (loaded) {
            for (long function : loaded.functions) {
                functions.remove(function);
            }
        }
        loaded.code.close();
    }

    @Override
    public long function(long module, KernelSignature kernel) {
        Loaded loaded = modules.get(module);
        long function = functions.add(loaded.code.entry(kernel));
        synchronized (loaded) {
            loaded.functions.add(function);
        }
        return function;
    }

    @Override
    public Optional<Region> global(long module, String symbol) {
        return modules.get(module).code.global(symbol);
    }

    @Override
    public int maxThreads(long function) {
        long bound = functions
                .get(function)
                .kernel()
                .number(KernelSignature.MAX_THREADS)
                .orElse(HostAbi.MAX_THREADS);
        return Math.clamp(bound, 1, HostAbi.MAX_THREADS);
    }

    @Override
    public int staticSharedBytes(long function) {
        return (int) functions
                .get(function)
                .kernel()
                .number(KernelSignature.SHARED_BYTES)
                .orElse(0);
    }

    @Override
    public int suggestBlockSize(long function, int sharedBytes) {
        return Math.min(SUGGESTED_BLOCK, maxThreads(function));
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
        Entry entry = functions.get(function);
        HostStream queue = STREAMS.get(stream);
        Thread parked;
        synchronized (queue) {
            Command command = queue.reserve();
            command.work = null;
            command.entry = entry;
            command.sizes[0] = blockX;
            command.sizes[1] = blockY;
            command.sizes[2] = blockZ;
            command.sizes[3] = gridX;
            command.sizes[4] = gridY;
            command.sizes[5] = gridZ;
            command.sharedBytes = sharedBytes;
            if (command.arguments.length < argumentBytes) {
                command.arguments = new byte[argumentBytes];
            }
            MemorySegment.copy(arguments, JAVA_BYTE, 0, command.arguments, 0, argumentBytes);
            command.argumentBytes = argumentBytes;
            parked = queue.submit();
        }
        LockSupport.unpark(parked);
    }

    @Override
    public void close() {
        threads.close();
        workers.close();
        if (sanitizer != null) {
            sanitizer.memory().close();
        }
    }
}
