package dev.kiln.runtime.nativecall;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;

/** A GPU behind a C driver. A plug-in adds only what its vendor does in a way of its own. */
public abstract class NativeContext implements DeviceContext {
    /** Calls on this device, from any thread. */
    protected final Calls calls;

    final ArgumentPassing passing;
    /** A driver may read an image until it is unloaded. */
    private final Map<Long, Arena> images = new ConcurrentHashMap<>();

    /**
     * Creates the context.
     *
     * @param launchEnd the marker that ends the launch call's list of options
     */
    protected NativeContext(Calls calls, int launchEnd) {
        this.calls = calls;
        passing = new ArgumentPassing(launchEnd);
    }

    /** Returns the bytes for the driver, checked from end to end, since it is given no length. */
    protected abstract byte[] image(GpuObject object);

    /** Loads the image of an object, which has a NUL after it, and returns the module. */
    protected abstract long load(GpuObject object, MemorySegment image);

    /** Makes the {@link Call#OCCUPANCY} call, given the addresses of its two results. */
    protected abstract void bestBlockSize(long gridSize, long blockSize, long function, int sharedBytes);

    @Override
    public final long freeMemory() {
        try (var arena = Arena.ofConfined()) {
            return calls.get(Call.MEMORY_INFO, arena.allocate(JAVA_LONG).address());
        }
    }

    @Override
    public final long allocate(long bytes) {
        return calls.get(Call.ALLOCATE, bytes);
    }

    @Override
    public final void free(long address) {
        calls.release(Call.FREE, address);
    }

    @Override
    public final long allocatePinned(long bytes) {
        return calls.get(Call.ALLOCATE_PINNED, bytes, Codes.PINNED_PORTABLE | Codes.PINNED_MAPPED);
    }

    @Override
    public final long mapPinned(long hostAddress) {
        return calls.get(Call.MAP_PINNED, hostAddress, 0);
    }

    @Override
    public final void freePinned(long hostAddress) {
        calls.release(Call.FREE_PINNED, hostAddress);
    }

    @Override
    public final long createStream() {
        return calls.get(Call.STREAM_CREATE, Codes.STREAM_NON_BLOCKING);
    }

    @Override
    public final void destroyStream(long stream) {
        calls.release(Call.STREAM_DESTROY, stream);
    }

    @Override
    public final boolean isPerThread(long stream) {
        return stream == Codes.STREAM_PER_THREAD;
    }

    @Override
    public final boolean isCapturing(long stream) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment status = arena.allocate(JAVA_INT);
            int code = calls.attempt(Call.STREAM_IS_CAPTURING, stream, status.address());
            // The legacy stream answers so while a stream that it would wait for is being captured.
            if (code == Codes.CAPTURE_IMPLICIT) {
                return true;
            }
            calls.check(Call.STREAM_IS_CAPTURING, code);
            return status.get(JAVA_INT, 0) != Codes.CAPTURE_STATUS_NONE;
        }
    }

    @Override
    public final void synchronizeStream(long stream) {
        calls.run(Call.STREAM_SYNCHRONIZE, stream);
    }

    @Override
    public final long createEvent(boolean timing) {
        return calls.get(Call.EVENT_CREATE, timing ? 0 : Codes.EVENT_DISABLE_TIMING);
    }

    @Override
    public final void destroyEvent(long event) {
        calls.release(Call.EVENT_DESTROY, event);
    }

    @Override
    public final void recordEvent(long event, long stream) {
        calls.run(Call.EVENT_RECORD, event, stream);
    }

    @Override
    public final void waitEvent(long stream, long event) {
        calls.run(Call.STREAM_WAIT, stream, event, 0);
    }

    @Override
    public final boolean isEventDone(long event) {
        int code = calls.attempt(Call.EVENT_QUERY, event);
        if (code == Codes.NOT_READY) {
            return false;
        }
        calls.check(Call.EVENT_QUERY, code);
        return true;
    }

    @Override
    public final void synchronizeEvent(long event) {
        calls.run(Call.EVENT_SYNCHRONIZE, event);
    }

    @Override
    public final double elapsedMillis(long start, long end) {
        return Float.intBitsToFloat((int) calls.get(Call.EVENT_ELAPSED, start, end));
    }

    @Override
    public final void copyToDevice(long stream, long deviceAddress, long hostAddress, long bytes) {
        calls.run(Call.COPY_TO_DEVICE, deviceAddress, hostAddress, bytes, stream);
    }

    @Override
    public final void copyToHost(long stream, long hostAddress, long deviceAddress, long bytes) {
        calls.run(Call.COPY_TO_HOST, hostAddress, deviceAddress, bytes, stream);
    }

    @Override
    public final void copyOnDevice(long stream, long to, long from, long bytes) {
        calls.run(Call.COPY_ON_DEVICE, to, from, bytes, stream);
    }

    @Override
    public final void fill(long stream, long address, int pattern, int patternBytes, long count) {
        // The caller of a C function widens a narrow argument.
        switch (patternBytes) {
            case 1 -> calls.run(Call.FILL_8, address, pattern & 0xff, count, stream);
            case 2 -> calls.run(Call.FILL_16, address, pattern & 0xffff, count, stream);
            case 4 -> calls.run(Call.FILL_32, address, pattern, count, stream);
            default -> throw new IllegalArgumentException("a pattern has 1, 2 or 4 bytes, not " + patternBytes);
        }
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // unloadModule closes the arena.
    public final long loadModule(GpuObject object) {
        byte[] bytes = image(object);
        Arena arena = Arena.ofShared();
        try {
            MemorySegment image = arena.allocate(bytes.length + 1L, 16);
            MemorySegment.copy(bytes, 0, image, JAVA_BYTE, 0, bytes.length);
            long module = load(object, image);
            images.put(module, arena);
            return module;
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    @Override
    public final void unloadModule(long module) {
        // First, because the driver may hand the same handles to another thread at once.
        Arena image = images.remove(module);
        passing.forget(module);
        calls.release(Call.MODULE_UNLOAD, module);
        if (image != null) {
            image.close();
        }
    }

    @Override
    public final long function(long module, KernelSignature kernel) {
        try (var arena = Arena.ofConfined()) {
            long function = calls.get(
                    Call.MODULE_FUNCTION,
                    module,
                    arena.allocateFrom(kernel.symbol()).address());
            passing.admit(module, function, kernel);
            return function;
        }
    }

    @Override
    public final Optional<Region> global(long module, String symbol) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            MemorySegment size = arena.allocate(JAVA_LONG);
            long name = arena.allocateFrom(symbol).address();
            int code = calls.attempt(Call.MODULE_GLOBAL, address.address(), size.address(), module, name);
            if (code == Codes.NOT_FOUND) {
                return Optional.empty();
            }
            calls.check(Call.MODULE_GLOBAL, code);
            return Optional.of(Region.of(address.get(JAVA_LONG, 0), size.get(JAVA_LONG, 0)));
        }
    }

    @Override
    public final int maxThreads(long function) {
        return (int) calls.get(Call.FUNCTION_ATTRIBUTE, Codes.FUNCTION_MAX_THREADS, function);
    }

    @Override
    public final int staticSharedBytes(long function) {
        return (int) calls.get(Call.FUNCTION_ATTRIBUTE, Codes.FUNCTION_SHARED_BYTES, function);
    }

    @Override
    public final int suggestBlockSize(long function, int sharedBytes) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment blockSize = arena.allocate(JAVA_INT);
            bestBlockSize(arena.allocate(JAVA_INT).address(), blockSize.address(), function, sharedBytes);
            return blockSize.get(JAVA_INT, 0);
        }
    }

    /** Works out the {@link #occupancy}, given the vendor's number for a multiprocessor's most threads. */
    protected final OptionalDouble residentShare(
            DeviceInfo device, int threadsAttribute, long function, int blockThreads, int sharedBytes) {
        double blocks = (int) calls.get(Call.RESIDENT_BLOCKS, function, blockThreads, sharedBytes);
        int lanes = Math.ceilDiv(blockThreads, device.subgroupSize()) * device.subgroupSize();
        return OptionalDouble.of(blocks * lanes / new DeviceQuery(calls, device.index()).attribute(threadsAttribute));
    }

    @Override
    public final void launch(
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
        long parameters = passing.parameterList(function, arguments);
        long extra = parameters != 0 ? 0 : passing.options(arguments, argumentBytes, scratch);
        int code = calls.binding()
                .launch(function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra);
        calls.check(Call.LAUNCH, code);
    }

    /** The device's context is shared with the whole process and costs a third of a second to make, so it stays. */
    @Override
    public final void close() {}
}
