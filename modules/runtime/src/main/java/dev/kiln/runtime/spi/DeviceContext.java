package dev.kiln.runtime.spi;

import dev.kiln.target.ElementType;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The raw operations of one open device, on native handles and addresses.
 *
 * <p>The runtime does all checking, ordering and bookkeeping. It passes only live handles, ranges that lie in their
 * allocations and are not empty, and grids within the device's limits. It releases nothing that queued work still uses,
 * and releases everything before {@link #close}.
 *
 * <p>Any thread may call, virtual ones too, and several at once, so each method binds whatever context it needs. Copies,
 * fills and launches on one stream never overlap each other; a wait, query or event record on it may overlap them.
 *
 * <p>A failure is a {@link dev.kiln.runtime.DriverException}; its subclass {@link dev.kiln.runtime.DeviceLostException}
 * if the context is poisoned; or an {@link dev.kiln.runtime.OutOfDeviceMemoryException}.
 */
public interface DeviceContext extends AutoCloseable {
    /** The size of the scratch memory that {@link #launch} receives. */
    int SCRATCH_BYTES = 64;

    /** Returns whether device addresses are ordinary addresses of this process, so that copies need no staging. */
    default boolean isHostMemory() {
        return false;
    }

    /** Returns the bytes of device memory that are free now, or -1 if the driver cannot tell. */
    long freeMemory();

    /** Allocates device memory, aligned to 256 bytes and usable at once on every stream. The runtime pools it. */
    long allocate(long bytes);

    /** Frees device memory. */
    void free(long address);

    /**
     * Tells a sanitizing device of memory that kernels may use although it did not allocate it: a wrapped buffer, or one
     * from the user's allocator. Ranges may overlap or repeat.
     */
    default void addForeignMemory(long address, long bytes) {}

    /** Undoes one call of {@link #addForeignMemory} with the same range. */
    default void removeForeignMemory(long address, long bytes) {}

    /** Allocates page-locked host memory, aligned to 64 bytes, that kernels can reach too. Returns its host address. */
    long allocatePinned(long bytes);

    /** Returns the address at which kernels see what {@link #allocatePinned} returned. */
    default long mapPinned(long hostAddress) {
        return hostAddress;
    }

    /** Frees page-locked memory. */
    void freePinned(long hostAddress);

    /** Creates a queue that runs its work in order, and does not wait for any other unless told to. */
    long createStream();

    /** Destroys an idle stream. An event that was last recorded on it is afterwards only recorded again or destroyed. */
    void destroyStream(long stream);

    /** Returns whether a handle that the user wraps means another stream on each thread. */
    default boolean isPerThread(long stream) {
        return false;
    }

    /** Returns whether the stream's work is being captured and not run. The runtime then does not poll its progress. */
    default boolean isCapturing(long stream) {
        return false;
    }

    /**
     * Waits for the work queued so far. If some failed without poisoning the device, this throws that failure, once, and
     * only after the rest has ended; no other method but {@link #checkStream} reports it.
     */
    void synchronizeStream(long stream);

    /**
     * Throws, without waiting, the failure that {@link #synchronizeStream} would, if the work that failed has ended. One
     * failure is thrown once, by either method. A device on which every failure poisons the context has nothing to do.
     */
    default void checkStream(long stream) {}

    /** Creates an event, which can be timed only if asked. */
    long createEvent(boolean timing);

    /** Destroys an event. A record of it, or a stream's wait for it, may still be queued, and stays in force. */
    void destroyEvent(long event);

    /** Makes the event stand for the work queued on the stream so far. An event may be recorded again. */
    void recordEvent(long event, long stream);

    /** Holds back the stream's later work until the event's record as of this call is reached. It does not block. */
    void waitEvent(long stream, long event);

    /** Returns whether the event's last record has been reached. */
    boolean isEventDone(long event);

    /** Waits until the event's last record is reached. */
    void synchronizeEvent(long event);

    /** Returns the milliseconds between two timed events that have been reached. */
    double elapsedMillis(long start, long end);

    /** Queues a copy from memory that {@link #allocatePinned} gave. */
    void copyToDevice(long stream, long deviceAddress, long hostAddress, long bytes);

    /** Queues a copy to memory that {@link #allocatePinned} gave. */
    void copyToHost(long stream, long hostAddress, long deviceAddress, long bytes);

    /** Queues a copy between two ranges of device memory that do not overlap. */
    void copyOnDevice(long stream, long to, long from, long bytes);

    /** Queues {@code count} stores of the low 1, 2 or 4 bytes of a pattern. The runtime builds wider fills itself. */
    void fill(long stream, long address, int pattern, int patternBytes, long count);

    /**
     * Returns the descriptor by which the device's hardware copies tiles of a tensor, for a {@link
     * dev.kiln.runtime.TensorMap}. The three arrays have one length, outermost dimension first, and count elements.
     * Every size is positive, no stride is negative, and the last stride is 1.
     *
     * @param swizzleBytes the length of the rows within which a tile is permuted in shared memory, or 0
     * @throws IllegalArgumentException naming the limit of the hardware that the shapes exceed
     * @throws KilnException if the device has no such hardware
     */
    default byte[] encodeTensorMap(
            long address, ElementType type, long[] sizes, long[] strides, int[] tile, int swizzleBytes) {
        throw new KilnException("this device has no tensor maps. Pass the buffer itself, to a kernel that takes one");
    }

    /** Loads an object that {@link Driver#rank} accepted. Each load has its own globals. */
    long loadModule(GpuObject object);

    /** Unloads a module, and with it its functions. */
    void unloadModule(long module);

    /** Finds a kernel of the module's table. The runtime asks once for each. */
    long function(long module, KernelSignature kernel);

    /** Finds a global variable by its symbol. It is not called on a device that exposes none. */
    Optional<Region> global(long module, String symbol);

    /** Returns the most threads that a block of this function can have. */
    int maxThreads(long function);

    /** Returns the function's static shared memory for each block. */
    int staticSharedBytes(long function);

    /** Returns the block size that keeps the device busiest, given this much dynamic shared memory. */
    int suggestBlockSize(long function, int sharedBytes);

    /** Returns the share of a multiprocessor's threads, from 0 to 1, that such blocks can fill, if the device tells. */
    default OptionalDouble occupancy(long function, int blockThreads, int sharedBytes) {
        return OptionalDouble.empty();
    }

    /** Comes before the first launch that has more dynamic shared memory than any earlier one of this function. */
    default void allowSharedBytes(long function, int sharedBytes) {}

    /**
     * Queues a kernel. This is the hot path: a GPU's driver should allocate nothing here.
     *
     * @param arguments native memory, aligned to 64, that starts with the arguments as {@link KernelSignature} lays
     *     them out. It is overwritten after the call
     * @param argumentBytes {@link KernelSignature#argumentBytes()}, which may be 0
     * @param scratch {@link #SCRATCH_BYTES} of native memory, aligned to 64, for the driver's own use during the call
     */
    void launch(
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
            MemorySegment scratch);

    /** Creates an empty graph, if the driver has such a thing. If not, the runtime replays a graph step by step. */
    default Optional<DeviceGraph> createGraph() {
        return Optional.empty();
    }

    /** Releases the context, and ends its threads. It is called once, when no other call is running. */
    @Override
    void close();
}
