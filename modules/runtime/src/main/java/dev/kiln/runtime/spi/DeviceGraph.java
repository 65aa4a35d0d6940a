package dev.kiln.runtime.spi;

import java.lang.foreign.MemorySegment;

/**
 * A chain of launches, copies and fills that a driver queues in one call. Each step starts when the one before has ended.
 *
 * <p>The runtime adds at least one step, calls {@link #instantiate} once, and then launches the graph on any of the
 * device's streams. Any thread may call, one at a time. Arguments and failures are those of the like-named methods of
 * {@link DeviceContext}. After a failure in anything but {@link #launch}, the runtime queues the steps one by one. The runtime
 * closes it, and it owns none of the memory and modules that its steps name.
 */
public interface DeviceGraph extends AutoCloseable {
    /**
     * Adds a kernel. The arrays and the arguments are overwritten after the call.
     *
     * @param grid the number of blocks along x, y and z
     * @param block the number of threads along x, y and z
     * @return what {@link #setLaunch} knows the step by
     */
    long addLaunch(long function, int[] grid, int[] block, int sharedBytes, MemorySegment arguments, int argumentBytes);

    /** Adds a copy from pinned memory, which each launch reads anew. */
    void addCopyToDevice(long deviceAddress, long hostAddress, long bytes);

    /** Adds a copy to pinned memory. */
    void addCopyToHost(long hostAddress, long deviceAddress, long bytes);

    /** Adds a copy between two ranges of device memory. */
    void addCopyOnDevice(long to, long from, long bytes);

    /** Adds {@code count} stores of the low 1, 2 or 4 bytes of a pattern. */
    void addFill(long address, int pattern, int patternBytes, long count);

    /** Ends the chain, and makes it ready to launch. */
    void instantiate();

    /**
     * Changes a kernel's sizes and arguments, for later launches of the instantiated graph but not for those that are
     * queued. The function is the one that was added. It should allocate nothing.
     */
    void setLaunch(
            long step,
            long function,
            int[] grid,
            int[] block,
            int sharedBytes,
            MemorySegment arguments,
            int argumentBytes);

    /** Queues the steps. This is the hot path, and should allocate nothing. */
    void launch(long stream);

    /** Releases the graph, whose launches have ended. The memory and modules that it names may be gone already. */
    @Override
    void close();
}
