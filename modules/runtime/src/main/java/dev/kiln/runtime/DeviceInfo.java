package dev.kiln.runtime;

import dev.kiln.target.TargetAttribute;
import java.util.Collections;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A device's name, target and limits, known without opening it. Immutable. */
public final class DeviceInfo {
    private final String driver;
    private final int index;
    private final String name;
    private final TargetAttribute target;
    private final @Nullable Boolean gpu;
    private final long totalMemory;
    private final long maxAllocationBytes;
    private final int multiprocessors;
    private final int subgroupSize;
    private final int maxThreadsPerBlock;
    private final int maxSharedBytes;
    private final int maxArgumentBytes;
    private final long maxThreadsPerAxis;
    private final boolean blocksMayWait;
    private final boolean exposesGlobals;
    private final int[] maxBlock;
    private final int[] maxGrid;
    private final SortedMap<String, String> properties;

    private DeviceInfo(Builder from) {
        driver = from.driver;
        index = from.index;
        name = from.name;
        target = from.target;
        gpu = from.gpu;
        totalMemory = from.totalMemory;
        maxAllocationBytes = from.maxAllocationBytes;
        multiprocessors = from.multiprocessors;
        subgroupSize = from.subgroupSize;
        maxThreadsPerBlock = from.maxThreadsPerBlock;
        maxSharedBytes = from.maxSharedBytes;
        maxArgumentBytes = from.maxArgumentBytes;
        maxThreadsPerAxis = from.maxThreadsPerAxis;
        blocksMayWait = from.blocksMayWait;
        exposesGlobals = from.exposesGlobals;
        maxBlock = from.maxBlock;
        maxGrid = from.maxGrid;
        properties = Collections.unmodifiableSortedMap(new TreeMap<>(from.properties));
    }

    /** Starts a description, as a driver does. Limits that it does not set are those that every CUDA GPU meets. */
    public static Builder builder(String driver, int index, String name, TargetAttribute target) {
        return new Builder(driver, index, name, target);
    }

    /** Starts a description from this one. */
    public Builder toBuilder() {
        var builder = new Builder(driver, index, name, target);
        builder.gpu = gpu;
        builder.totalMemory = totalMemory;
        builder.maxAllocationBytes = maxAllocationBytes;
        builder.multiprocessors = multiprocessors;
        builder.subgroupSize = subgroupSize;
        builder.maxThreadsPerBlock = maxThreadsPerBlock;
        builder.maxSharedBytes = maxSharedBytes;
        builder.maxArgumentBytes = maxArgumentBytes;
        builder.maxThreadsPerAxis = maxThreadsPerAxis;
        builder.blocksMayWait = blocksMayWait;
        builder.exposesGlobals = exposesGlobals;
        builder.maxBlock = maxBlock;
        builder.maxGrid = maxGrid;
        builder.properties.putAll(properties);
        return builder;
    }

    /** Takes the driver's word on whether this is a GPU, unless it has its own. */
    DeviceInfo orKind(boolean driverHasGpus) {
        return gpu == null ? toBuilder().gpu(driverHasGpus).build() : this;
    }

    /** Returns the name that opens this device, such as {@code cuda:0}. */
    public String id() {
        return driver + ":" + index;
    }

    /** Returns the driver's id, such as {@code cuda}. */
    public String driver() {
        return driver;
    }

    /** Returns the place among the driver's devices, from 0. */
    public int index() {
        return index;
    }

    /** Returns the product's name. */
    public String name() {
        return name;
    }

    /** Returns what to compile for. */
    public TargetAttribute target() {
        return target;
    }

    /** Returns whether this is a GPU, and not a CPU that runs a block's threads in turn. */
    public boolean isGpu() {
        return gpu == null || gpu;
    }

    /** Returns the bytes of device memory. */
    public long totalMemory() {
        return totalMemory;
    }

    /** Returns the most bytes that one buffer can have. */
    public long maxAllocationBytes() {
        return totalMemory > 0 ? Math.min(maxAllocationBytes, totalMemory) : maxAllocationBytes;
    }

    /** Returns the number of multiprocessors, compute units or cores. */
    public int multiprocessors() {
        return multiprocessors;
    }

    /** Returns the threads in a warp or wavefront. */
    public int subgroupSize() {
        return subgroupSize;
    }

    /** Returns the most threads in a block. */
    public int maxThreadsPerBlock() {
        return maxThreadsPerBlock;
    }

    /** Returns the most shared memory for a block, static and dynamic together, after any opting in. */
    public int maxSharedBytes() {
        return maxSharedBytes;
    }

    /** Returns the most bytes that a kernel's packed arguments can have. */
    public int maxArgumentBytes() {
        return maxArgumentBytes;
    }

    /** Returns the most that blocks times block size can be along one axis. */
    public long maxThreadsPerAxis() {
        return maxThreadsPerAxis;
    }

    /**
     * Returns whether a block that has started keeps running while others spin. A block may then wait for one that took
     * an earlier ticket from an atomic counter, as a single-pass scan does. Blocks still start in any order.
     */
    public boolean blocksMayWait() {
        return blocksMayWait;
    }

    /** Returns whether {@link DeviceModule#global} can reach a module's variables. */
    public boolean exposesGlobals() {
        return exposesGlobals;
    }

    /** Returns the most threads of a block along axis 0, 1 or 2. */
    public int maxBlock(int axis) {
        return maxBlock[axis];
    }

    /** Returns the most blocks of a grid along axis 0, 1 or 2. */
    public int maxGrid(int axis) {
        return maxGrid[axis];
    }

    /** Returns what else the driver tells, such as its version, sorted by key. */
    public SortedMap<String, String> properties() {
        return properties;
    }

    /** Returns the id, name and target, such as {@code cuda:0 (NVIDIA H100, nvptx:sm_90)}. */
    @Override
    public String toString() {
        return id() + " (" + name + ", " + target + ")";
    }

    /** Collects a description. For one thread at a time. */
    public static final class Builder {
        private final String driver;
        private final int index;
        private final String name;
        private TargetAttribute target;
        private @Nullable Boolean gpu;
        private long totalMemory;
        private long maxAllocationBytes = Long.MAX_VALUE;
        private int multiprocessors = 1;
        private int subgroupSize = 32;
        private int maxThreadsPerBlock = 1024;
        private int maxSharedBytes = 48 * 1024;
        private int maxArgumentBytes = 4096;
        private long maxThreadsPerAxis = Long.MAX_VALUE;
        private boolean blocksMayWait;
        private boolean exposesGlobals = true;
        private int[] maxBlock = {1024, 1024, 64};
        private int[] maxGrid = {Integer.MAX_VALUE, 65_535, 65_535};
        private final SortedMap<String, String> properties = new TreeMap<>();

        private Builder(String driver, int index, String name, TargetAttribute target) {
            this.driver = Objects.requireNonNull(driver);
            this.index = index;
            this.name = Objects.requireNonNull(name);
            this.target = Objects.requireNonNull(target);
        }

        /** Sets what to compile for. */
        public Builder target(TargetAttribute value) {
            target = Objects.requireNonNull(value);
            return this;
        }

        /** Sets the bytes of device memory. */
        public Builder totalMemory(long value) {
            totalMemory = value;
            return this;
        }

        /** Sets the most bytes that one buffer can have, if that is less than all the memory. */
        public Builder maxAllocationBytes(long value) {
            maxAllocationBytes = value;
            return this;
        }

        /** Says whether this is a GPU, for a driver that has both kinds. Otherwise the driver's own answer holds. */
        public Builder gpu(boolean value) {
            gpu = value;
            return this;
        }

        /** Says whether the host can reach a module's variables, which it can otherwise. */
        public Builder exposesGlobals(boolean value) {
            exposesGlobals = value;
            return this;
        }

        /** Sets the number of multiprocessors, compute units or cores. */
        public Builder multiprocessors(int value) {
            multiprocessors = value;
            return this;
        }

        /** Sets the threads in a warp or wavefront. */
        public Builder subgroupSize(int value) {
            subgroupSize = value;
            return this;
        }

        /** Sets the most threads in a block. */
        public Builder maxThreadsPerBlock(int value) {
            maxThreadsPerBlock = value;
            return this;
        }

        /** Sets the most shared memory for a block, static and dynamic together, after any opting in. */
        public Builder maxSharedBytes(int value) {
            maxSharedBytes = value;
            return this;
        }

        /** Sets the most bytes that a kernel's packed arguments can have. */
        public Builder maxArgumentBytes(int value) {
            maxArgumentBytes = value;
            return this;
        }

        /** Sets the most that blocks times block size can be along one axis. */
        public Builder maxThreadsPerAxis(long value) {
            maxThreadsPerAxis = value;
            return this;
        }

        /** Makes the promise of {@link DeviceInfo#blocksMayWait()}, which is not made otherwise. */
        public Builder blocksMayWait(boolean value) {
            blocksMayWait = value;
            return this;
        }

        /** Sets the most threads of a block along each axis. */
        public Builder maxBlock(int x, int y, int z) {
            maxBlock = new int[] {x, y, z};
            return this;
        }

        /** Sets the most blocks of a grid along each axis. */
        public Builder maxGrid(int x, int y, int z) {
            maxGrid = new int[] {x, y, z};
            return this;
        }

        /** Adds a fact that has no method of its own. */
        public Builder property(String key, String value) {
            properties.put(key, Objects.requireNonNull(value));
            return this;
        }

        /** Returns the description. */
        public DeviceInfo build() {
            return new DeviceInfo(this);
        }
    }
}
