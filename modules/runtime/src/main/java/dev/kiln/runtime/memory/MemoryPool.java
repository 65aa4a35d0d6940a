package dev.kiln.runtime.memory;

import dev.kiln.runtime.Allocator;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A device's memory: blocks in size classes, kept for reuse up to a limit. Callers are inside the device's lifetime. */
public final class MemoryPool {
    private static final long SMALLEST = 256;
    private static final long COARSEST_STEP = 2 << 20;
    private static final long MOST_LINGERING_BYTES = 1 << 20;
    private static final long LEAST_DEFERRED_BYTES = 256 << 20;

    private final DeviceState device;
    private final DeviceQueues queues;
    private final @Nullable Allocator allocator;
    /** A sanitizer must know where each buffer ends, and when it is closed. */
    private final boolean sanitized;

    private final long idleLimit;
    private final long limit;
    private final TreeMap<Long, ArrayDeque<Long>> idle = new TreeMap<>();
    private long idleBytes;
    private long usedBytes;

    /** One allocation. */
    public final class Block extends Resource {
        public final long address;

        private Block(long address, long bytes) {
            super(MemoryPool.this.queues, "buffer", bytes);
            this.address = address;
        }

        @Override
        protected void release() {
            give(address, bytes);
        }

        @Override
        protected boolean mayLinger() {
            return bytes <= Math.min(MOST_LINGERING_BYTES, idleLimit);
        }

        @Override
        public String leakName() {
            return "A buffer of " + bytes + " bytes on " + device.info.id();
        }
    }

    public MemoryPool(DeviceQueues queues, DeviceOptions options) {
        this.queues = queues;
        device = queues.device;
        allocator = options.allocator().orElse(null);
        sanitized = options.sanitize();
        idleLimit = allocator != null || sanitized ? 0 : options.poolLimit().orElse(device.info.totalMemory() / 8);
        limit = options.memoryLimit();
    }

    public Block allocate(long bytes) {
        long largest = allocator == null ? Math.min(limit, device.info.maxAllocationBytes()) : limit;
        if (bytes > Long.MAX_VALUE / 2 || bytes > largest) {
            throw outOfMemory(bytes, null);
        }
        long size = Math.max(1, allocator == null && !sanitized ? Math.min(sizeClass(bytes), largest) : bytes);
        // A loop that never waits would otherwise fill the device with closed buffers.
        queues.releases.shrinkTo(Math.max(idleLimit, LEAST_DEFERRED_BYTES));
        for (int attempt = 0; ; attempt++) {
            try {
                return new Block(take(size), size);
            } catch (OutOfDeviceMemoryException e) {
                if (attempt == 2) {
                    throw outOfMemory(bytes, e);
                }
                if (attempt == 1) {
                    device.cleaner.collect();
                }
                queues.releases.shrinkTo(-1);
                trimTo(0);
            }
        }
    }

    /** Returns the resource for memory that another library owns. */
    public Resource wrap(long address, long bytes) {
        return sanitized && bytes > 0 ? WrappedMemory.of(queues, address, bytes) : new Resource(queues, "buffer", 0);
    }

    /** Rounds up by at most an eighth, so that nearby sizes share blocks. */
    private static long sizeClass(long bytes) {
        long step = Math.clamp(Long.highestOneBit(bytes) / 8, SMALLEST, COARSEST_STEP);
        return Math.max(1, Math.ceilDiv(bytes, step)) * step;
    }

    private long take(long size) {
        synchronized (this) {
            if (idle.containsKey(size)) {
                usedBytes += size;
                return pop(size);
            }
            if (usedBytes + size > limit) {
                throw new OutOfDeviceMemoryException("the memory limit is reached");
            }
            trimTo(limit - usedBytes - size);
            usedBytes += size;
        }
        try {
            return allocator == null ? device.context().allocate(size) : adopt(allocator.allocate(size), size);
        } catch (RuntimeException e) {
            synchronized (this) {
                usedBytes -= size;
            }
            throw e;
        }
    }

    /** An allocator that wraps a C function may pass its null on, which a kernel would write through. */
    private long adopt(long address, long size) {
        if (address == 0) {
            throw new OutOfDeviceMemoryException("the allocator returned address 0");
        }
        if (sanitized) {
            device.context().addForeignMemory(address, size);
        }
        return address;
    }

    private void give(long address, long size) {
        synchronized (this) {
            usedBytes -= size;
            if (size <= idleLimit) {
                trimTo(idleLimit - size);
                idle.putIfAbsent(size, new ArrayDeque<>());
                Objects.requireNonNull(idle.get(size)).push(address);
                idleBytes += size;
                return;
            }
        }
        if (allocator == null) {
            device.context().free(address);
        } else {
            if (sanitized) {
                device.context().removeForeignMemory(address, size);
            }
            allocator.free(address, size);
        }
    }

    private long pop(long size) {
        ArrayDeque<Long> blocks = Objects.requireNonNull(idle.get(size));
        if (blocks.size() == 1) {
            idle.remove(size);
        }
        idleBytes -= size;
        return blocks.pop();
    }

    /** Frees idle blocks, the largest first. */
    public synchronized void trimTo(long bytes) {
        while (idleBytes > bytes) {
            try {
                device.context().free(pop(idle.lastKey()));
            } catch (DriverException e) {
                Failures.logFailedRelease(e);
            }
        }
    }

    public synchronized long idleBytes() {
        return idleBytes;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    /** Returns what the driver reports or, if it cannot tell, what this pool has left. */
    public long freeBytes() {
        long reported = device.context().freeMemory();
        return reported >= 0 ? reported : Math.max(0, device.info.totalMemory() - usedBytes() - idleBytes());
    }

    private OutOfDeviceMemoryException outOfMemory(long bytes, @Nullable Throwable cause) {
        long largest = device.info.maxAllocationBytes();
        return new OutOfDeviceMemoryException(
                "out of memory: cannot allocate " + bytes + " bytes on " + device.info.id() + ", which has "
                        + freeBytes() + " free of " + device.info.totalMemory()
                        + (largest < Math.min(bytes, device.info.totalMemory())
                                ? " and gives one buffer at most " + largest
                                : "")
                        + ". Open buffers hold " + usedBytes()
                        + (limit == Long.MAX_VALUE ? "" : ", and the memory limit is " + limit)
                        + ". Close some, or work in smaller pieces",
                cause);
    }
}
