package dev.kiln.runtime;

import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How to open a device. Immutable: each {@code with} method returns a copy. */
public final class DeviceOptions {
    private static final DeviceOptions DEFAULTS = new DeviceOptions();

    // Written only between copy() and the return of a with method.
    private int subgroupSize;
    private long poolLimit = -1;
    private long memoryLimit = Long.MAX_VALUE;
    private int kernelCacheSize = 256;
    private OptionalLong scheduleSeed = OptionalLong.empty();
    private @Nullable Allocator allocator;
    private boolean sanitize;

    private DeviceOptions() {}

    /** Returns the options for the device's own subgroup size, Kiln's pool, and 256 cached modules. */
    public static DeviceOptions defaults() {
        return DEFAULTS;
    }

    /** Returns the subgroup size, if one was asked for. */
    public OptionalInt subgroupSize() {
        return subgroupSize == 0 ? OptionalInt.empty() : OptionalInt.of(subgroupSize);
    }

    /** Asks for a subgroup size. The host and {@code jvm} have 32 and 64; a device that lacks the size does not open. */
    public DeviceOptions withSubgroupSize(int size) {
        var copy = copy();
        copy.subgroupSize = (int) atLeast(1, size, "subgroup size");
        return copy;
    }

    /** Returns the seed for the order of threads, if one was set. */
    public OptionalLong scheduleSeed() {
        return scheduleSeed;
    }

    /**
     * Makes the device {@code jvm} run threads and blocks in an order that this seed picks, and not in that of their
     * indices. The default is the variable {@code KILN_SCHEDULE_SEED}. Other devices ignore it.
     */
    public DeviceOptions withScheduleSeed(long seed) {
        var copy = copy();
        copy.scheduleSeed = OptionalLong.of(seed);
        return copy;
    }

    /** Returns the limit on the pool's idle memory, if one was set. */
    public OptionalLong poolLimit() {
        return poolLimit < 0 ? OptionalLong.empty() : OptionalLong.of(poolLimit);
    }

    /** Limits the bytes of closed buffers that are kept for reuse. The default is an eighth of the device's memory. */
    public DeviceOptions withPoolLimit(long bytes) {
        var copy = copy();
        copy.poolLimit = atLeast(0, bytes, "pool limit");
        return copy;
    }

    /** Returns the limit on all of the pool's memory, {@link Long#MAX_VALUE} unless set. */
    public long memoryLimit() {
        return memoryLimit;
    }

    /** Limits the bytes that buffers and the pool hold together. Beyond it, an allocation is out of memory. */
    public DeviceOptions withMemoryLimit(long bytes) {
        var copy = copy();
        copy.memoryLimit = atLeast(0, bytes, "memory limit");
        return copy;
    }

    /** Returns the allocator that replaces the pool, if any. */
    public Optional<Allocator> allocator() {
        return Optional.ofNullable(allocator);
    }

    /** Takes every buffer's memory from this allocator, and pools none. */
    public DeviceOptions withAllocator(Allocator allocator) {
        var copy = copy();
        copy.allocator = Objects.requireNonNull(allocator);
        return copy;
    }

    /** Returns how many modules stay loaded for the next lookup. */
    public int kernelCacheSize() {
        return kernelCacheSize;
    }

    /**
     * Sets how many modules stay loaded for the next lookup. Those in use stay loaded even beyond it. Only the garbage
     * collector knows which those are, so at 512 beyond it Kiln calls {@link System#gc}.
     */
    public DeviceOptions withKernelCacheSize(int modules) {
        var copy = copy();
        copy.kernelCacheSize = (int) atLeast(0, modules, "kernel cache size");
        return copy;
    }

    /** Returns whether kernels run under the sanitizer. */
    public boolean sanitize() {
        return sanitize;
    }

    /**
     * Has every kernel checked for invalid accesses, races and reads of unwritten shared memory. The first that a launch
     * makes ends it, and the next wait throws a {@link SanitizerException}. Kernels are much slower, and no buffer is
     * pooled. The host has a sanitizer; a device that has none does not open.
     */
    public DeviceOptions withSanitize(boolean on) {
        var copy = copy();
        copy.sanitize = on;
        return copy;
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("the " + what + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    private DeviceOptions copy() {
        var copy = new DeviceOptions();
        copy.subgroupSize = subgroupSize;
        copy.poolLimit = poolLimit;
        copy.memoryLimit = memoryLimit;
        copy.kernelCacheSize = kernelCacheSize;
        copy.scheduleSeed = scheduleSeed;
        copy.allocator = allocator;
        copy.sanitize = sanitize;
        return copy;
    }
}
