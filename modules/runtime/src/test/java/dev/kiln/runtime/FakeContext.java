package dev.kiln.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Region;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * A device in host memory whose streams run work only when something waits for it. Missing ordering therefore gives
 * wrong data every time, and breaking the SPI's rules is an {@link AssertionError}.
 */
class FakeContext implements DeviceContext {
    static final long PER_THREAD = -2;

    final Map<Long, MemorySegment> memory = new HashMap<>();
    final Map<Long, MemorySegment> pinned = new HashMap<>();
    final Map<Long, List<Runnable>> streams = new HashMap<>();
    final Map<Long, long[]> events = new HashMap<>();
    final Map<Long, MemorySegment> modules = new HashMap<>();
    final List<String> violations = new ArrayList<>();
    final Set<Long> argumentAddresses = new HashSet<>();
    private final Map<Long, Integer> done = new HashMap<>();
    private final Map<Long, Function> functions = new HashMap<>();
    private final Set<Long> trapped = new HashSet<>();
    private final Map<Thread, Long> perThread = new HashMap<>();
    private final FakeDriver driver;
    private long handles;
    int records;
    int waits;
    int loads;
    int allocations;
    int allowedShared;
    long capturing;
    boolean closed;
    boolean lost;
    boolean discardLaunches;
    IntConsumer onLaunch = _ -> {};
    String lastGrid = "";
    ByteBuffer lastArguments;

    private record Function(long module, String symbol) {}

    FakeContext(FakeDriver driver) {
        this.driver = driver;
    }

    private void require(boolean condition, String rule) {
        if (!condition) {
            violations.add(rule);
            throw new AssertionError(rule);
        }
    }

    private void alive() {
        require(!closed, "call after close");
        if (lost) {
            throw new DeviceLostException("fakeCall", 700, "the device is lost");
        }
    }

    private long resolve(long stream) {
        return stream == PER_THREAD ? perThread.computeIfAbsent(Thread.currentThread(), _ -> createStream()) : stream;
    }

    /** Destroys the per-thread streams, as the end of their threads would. */
    synchronized void endThreads() {
        perThread.values().forEach(streams::remove);
    }

    private long[] pointOf(long event) {
        long[] point = events.get(event);
        require(streams.containsKey(point[0]), "read an event whose stream is destroyed");
        require(point[0] != capturing, "read an event of a stream that is being captured");
        return point;
    }

    @Override
    public boolean isPerThread(long stream) {
        return stream == PER_THREAD;
    }

    @Override
    public boolean isCapturing(long stream) {
        return stream == capturing;
    }

    private void queue(long handle, Runnable work) {
        alive();
        long stream = resolve(handle);
        require(streams.containsKey(stream), "unknown stream");
        streams.get(stream).add(work);
    }

    /** Runs a stream's work up to a count. */
    synchronized void run(long stream, long count) {
        while (streams.containsKey(stream)
                && done.get(stream) < Math.min(count, streams.get(stream).size())) {
            streams.get(stream).get(done.merge(stream, 1, Integer::sum) - 1).run();
        }
    }

    synchronized int pending(long stream) {
        return streams.get(stream).size() - done.get(stream);
    }

    MemorySegment at(long address, long bytes) {
        for (var blocks : List.of(memory, pinned, modules)) {
            for (MemorySegment block : blocks.values()) {
                if (address >= block.address() && address + bytes <= block.address() + block.byteSize()) {
                    return block.asSlice(address - block.address(), bytes);
                }
            }
        }
        require(false, "access to memory that is not allocated");
        return MemorySegment.NULL;
    }

    @Override
    public byte[] encodeTensorMap(
            long address, ElementType type, long[] sizes, long[] strides, int[] tile, int swizzleBytes) {
        return ByteBuffer.allocate(24)
                .order(ByteOrder.nativeOrder())
                .putLong(address)
                .putLong(sizes[0])
                .putLong(tile[0])
                .array();
    }

    @Override
    public synchronized long freeMemory() {
        return left();
    }

    private synchronized long left() {
        return FakeDriver.MEMORY
                - memory.values().stream().mapToLong(MemorySegment::byteSize).sum();
    }

    @Override
    public synchronized long allocate(long bytes) {
        alive();
        if (bytes > left()) {
            throw new OutOfDeviceMemoryException("fake");
        }
        allocations++;
        MemorySegment block = Arena.ofAuto().allocate(bytes, 256);
        memory.put(block.address(), block);
        return block.address();
    }

    @Override
    public synchronized void free(long address) {
        require(memory.remove(address) != null, "bad free");
        alive();
    }

    @Override
    public synchronized long allocatePinned(long bytes) {
        MemorySegment block = Arena.ofAuto().allocate(bytes, 64).fill((byte) 0x55);
        pinned.put(block.address(), block);
        return block.address();
    }

    @Override
    public synchronized void freePinned(long address) {
        require(pinned.remove(address) != null, "bad pinned free");
    }

    @Override
    public synchronized long createStream() {
        streams.put(++handles, new ArrayList<>());
        done.put(handles, 0);
        return handles;
    }

    @Override
    public synchronized void destroyStream(long stream) {
        require(lost || pending(stream) == 0, "destroyed a busy stream");
        streams.remove(stream);
    }

    @Override
    public synchronized void synchronizeStream(long stream) {
        alive();
        require(streams.containsKey(stream), "unknown stream");
        run(stream, Long.MAX_VALUE);
        checkStream(stream);
    }

    /** Queues work that fails, and leaves the device usable. */
    synchronized void trap(long stream) {
        queue(stream, () -> trapped.add(stream));
    }

    @Override
    public synchronized void checkStream(long stream) {
        require(streams.containsKey(stream), "unknown stream");
        if (trapped.remove(stream)) {
            throw new DriverException("launch", 1, "trapped");
        }
    }

    @Override
    public synchronized long createEvent(boolean timing) {
        events.put(++handles, new long[2]);
        return handles;
    }

    @Override
    public synchronized void destroyEvent(long event) {
        require(events.remove(event) != null, "bad event");
    }

    @Override
    public synchronized void recordEvent(long event, long handle) {
        long stream = resolve(handle);
        alive();
        records++;
        require(events.put(event, new long[] {stream, streams.get(stream).size()}) != null, "bad event");
    }

    @Override
    public synchronized void waitEvent(long stream, long event) {
        waits++;
        long[] point = pointOf(event);
        queue(stream, () -> run(point[0], point[1]));
    }

    @Override
    public synchronized boolean isEventDone(long event) {
        alive();
        return done.get(pointOf(event)[0]) >= pointOf(event)[1];
    }

    @Override
    public synchronized void synchronizeEvent(long event) {
        alive();
        run(pointOf(event)[0], pointOf(event)[1]);
    }

    /** Each piece of work takes a millisecond. */
    @Override
    public synchronized double elapsedMillis(long start, long end) {
        return (double) (pointOf(end)[1] - pointOf(start)[1]);
    }

    @Override
    public synchronized void copyToDevice(long stream, long deviceAddress, long hostAddress, long bytes) {
        copyOnDevice(stream, deviceAddress, hostAddress, bytes);
    }

    @Override
    public synchronized void copyToHost(long stream, long hostAddress, long deviceAddress, long bytes) {
        copyOnDevice(stream, hostAddress, deviceAddress, bytes);
    }

    @Override
    public synchronized void copyOnDevice(long stream, long to, long from, long bytes) {
        require(bytes > 0 && Math.abs(to - from) >= bytes, "empty or overlapping copy");
        queue(stream, () -> at(to, bytes).copyFrom(at(from, bytes)));
    }

    @Override
    public synchronized void fill(long stream, long address, int pattern, int patternBytes, long count) {
        require(count > 0 && patternBytes <= 4, "bad fill");
        queue(stream, () -> {
            MemorySegment range = at(address, count * patternBytes).fill((byte) 0);
            for (long i = 0; pattern != 0 && i < range.byteSize(); i++) {
                range.set(JAVA_BYTE, i, (byte) (pattern >>> (8 * (i % patternBytes))));
            }
        });
    }

    @Override
    public synchronized long loadModule(GpuObject object) {
        loads++;
        modules.put(++handles, Arena.ofAuto().allocate(16, 16));
        return handles;
    }

    @Override
    public synchronized void unloadModule(long module) {
        require(modules.remove(module) != null, "bad unload");
    }

    @Override
    public synchronized long function(long module, KernelSignature kernel) {
        functions.put(++handles, new Function(module, kernel.symbol()));
        return handles;
    }

    @Override
    public synchronized Optional<Region> global(long module, String symbol) {
        return symbol.equals("table")
                ? Optional.of(Region.of(modules.get(module).address(), 16))
                : Optional.empty();
    }

    @Override
    public int maxThreads(long function) {
        return 1024;
    }

    @Override
    public int staticSharedBytes(long function) {
        return 1024;
    }

    @Override
    public int suggestBlockSize(long function, int sharedBytes) {
        return 768;
    }

    @Override
    public void allowSharedBytes(long function, int sharedBytes) {
        allowedShared = sharedBytes;
    }

    @Override
    public synchronized void launch(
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
        if (discardLaunches) {
            return;
        }
        onLaunch.accept(blockX);
        lastGrid = gridX + "," + gridY + "," + gridZ + " of " + blockX + "," + blockY + "," + blockZ;
        ByteBuffer packed = ByteBuffer.wrap(arguments.asSlice(0, argumentBytes).toArray(JAVA_BYTE))
                .order(ByteOrder.LITTLE_ENDIAN);
        lastArguments = packed;
        argumentAddresses.add(arguments.address());
        Function called = functions.get(function);
        queue(stream, () -> {
            require(modules.containsKey(called.module()), "ran an unloaded kernel");
            driver.run(called.symbol(), packed, this);
        });
    }

    @Override
    public synchronized void close() {
        require(!closed, "closed twice");
        closed = true;
    }
}
