package dev.kiln.runtime.memory;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.WorkQueue;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies and fills. Host memory that is not pinned is staged, so no queued work ever points into it. */
public final class Transfers {
    private static final int LARGE_FROM = 2 << 20;

    private final DeviceState device;
    private final DeviceQueues queues;
    private final StagingPool small;
    private final StagingPool large;
    private final TreeMap<Long, Resource> pinned = new TreeMap<>();

    public Transfers(DeviceQueues queues) {
        this.queues = queues;
        device = queues.device;
        small = new StagingPool(device, 256 << 10, 32);
        large = new StagingPool(device, 8 << 20, 4);
    }

    synchronized void addPinned(long address, Resource memory) {
        pinned.put(address, memory);
    }

    synchronized void removePinned(long address) {
        pinned.remove(address);
    }

    private synchronized @Nullable Resource pinnedAround(MemorySegment host) {
        Map.Entry<Long, Resource> below = host.isNative() ? pinned.floorEntry(host.address()) : null;
        boolean inside = below != null && host.address() + host.byteSize() <= below.getKey() + below.getValue().bytes;
        return below != null && inside && host.scope().isAlive() ? below.getValue() : null;
    }

    /** Copies between a buffer and host memory of the same size. With no queue, it waits for the copy. */
    public void copy(BufferView buffer, MemorySegment host, boolean upload, @Nullable WorkQueue on) {
        buffer.checkContiguous();
        if (host.byteSize() != buffer.byteSize()) {
            throw new IllegalArgumentException(buffer + " has " + buffer.byteSize()
                    + " bytes, but the host side of the copy has " + host.byteSize() + ". Use slice to copy a part");
        }
        if (!upload && host.isReadOnly()) {
            throw new IllegalArgumentException("cannot copy " + buffer + " to a read-only segment");
        }
        device.lifetime.enter();
        try {
            WorkQueue queue = on == null ? queues.defaultQueue() : on;
            Resource pinnedHost = pinnedAround(host);
            AccessSet accesses = AccessSet.of(buffer.resource, upload);
            if (pinnedHost != null) {
                accesses.add(pinnedHost, !upload);
            }
            boolean blocks = on == null || (!upload && pinnedHost == null);
            if (blocks) {
                // Waiting here keeps the locks short, and reports a failed kernel before its output is read.
                if (queue.isOrdered()) {
                    buffer.resource.awaitWriters(queue);
                }
                queue.synchronize();
            }
            accesses.begin(queue, queue.isOrdered());
            try {
                if (host.byteSize() > 0) {
                    move(queue, buffer.firstAddress(), host, upload, pinnedHost != null, blocks);
                }
            } finally {
                accesses.end(queue);
            }
            if (blocks) {
                queue.synchronize();
            }
        } finally {
            device.lifetime.exit();
            Reference.reachabilityFence(buffer);
        }
    }

    private void move(
            WorkQueue queue, long address, MemorySegment host, boolean upload, boolean pinned, boolean blocks) {
        long size = host.byteSize();
        if (blocks && queue.context.isHostMemory()) {
            queue.drain();
            MemorySegment memory = Bytes.at(address, size);
            Bytes.copy(upload ? host : memory, upload ? memory : host);
        } else if (pinned && upload) {
            queue.context.copyToDevice(queue.handle, address, host.address(), size);
        } else if (pinned) {
            queue.context.copyToHost(queue.handle, host.address(), address, size);
        } else if (upload) {
            stageUp(queue, address, host, size < LARGE_FROM ? small : large);
        } else {
            stageDown(queue, address, host, size < LARGE_FROM ? small : large);
        }
    }

    private static void stageUp(WorkQueue queue, long address, MemorySegment host, StagingPool pool) {
        for (long at = 0; at < host.byteSize(); at += pool.size) {
            long size = Math.min(pool.size, host.byteSize() - at);
            StagingPool.Chunk chunk = pool.take();
            try {
                Bytes.copy(host.asSlice(at, size), chunk.segment);
                queue.context.copyToDevice(queue.handle, address + at, chunk.segment.address(), size);
                chunk.busyOn(queue);
            } finally {
                pool.give(chunk);
            }
        }
    }

    /** The device fills one chunk while the host empties the other. */
    private static void stageDown(WorkQueue queue, long address, MemorySegment host, StagingPool pool) {
        long total = host.byteSize();
        ArrayDeque<StagingPool.Chunk> filling = new ArrayDeque<>(2);
        try {
            long asked = 0;
            for (long at = 0; at < total; at += pool.size) {
                for (; filling.size() < 2 && asked < total; asked += pool.size) {
                    StagingPool.Chunk chunk = pool.take();
                    filling.add(chunk);
                    long size = Math.min(pool.size, total - asked);
                    queue.context.copyToHost(queue.handle, chunk.segment.address(), address + asked, size);
                    chunk.busyOn(queue);
                }
                long size = Math.min(pool.size, total - at);
                filling.getFirst().await();
                Bytes.copy(filling.getFirst().segment.asSlice(0, size), host.asSlice(at, size));
                pool.give(filling.removeFirst());
            }
        } finally {
            for (StagingPool.Chunk chunk : filling) {
                pool.give(chunk);
            }
        }
    }

    public static void copyOnDevice(BufferView to, BufferView from, WorkQueue queue) {
        to.checkContiguous();
        from.checkContiguous();
        to.resource.device().checkOwns(from.resource.device(), "buffer");
        if (from.type != to.type || from.shape.length != to.shape.length) {
            throw new IllegalArgumentException("cannot copy " + from + " to " + to + ". Use slice or as to match them");
        }
        long size = to.byteSize();
        long distance = Math.abs(to.firstAddress() - from.firstAddress());
        if (distance != 0 && distance < size) {
            throw new IllegalArgumentException("the two buffers of a copy overlap. Copy through a third");
        }
        AccessSet accesses = AccessSet.of(to.resource, true);
        accesses.add(from.resource, false);
        accesses.begin(queue, queue.isOrdered());
        try {
            if (size > 0 && distance != 0) {
                queue.context.copyOnDevice(queue.handle, to.firstAddress(), from.firstAddress(), size);
            }
        } finally {
            accesses.end(queue);
            Reference.reachabilityFence(to);
            Reference.reachabilityFence(from);
        }
    }

    public static void fill(BufferView buffer, long bits, WorkQueue queue) {
        buffer.checkContiguous();
        AccessSet accesses = AccessSet.of(buffer.resource, true);
        accesses.begin(queue, queue.isOrdered());
        try {
            if (buffer.shape.length > 0) {
                fill(queue, buffer.firstAddress(), bits, buffer.type.alignment(), buffer.byteSize());
            }
        } finally {
            accesses.end(queue);
            Reference.reachabilityFence(buffer);
        }
    }

    private static void fill(WorkQueue queue, long address, long bits, int elementSize, long size) {
        int low = (int) bits;
        int high = (int) (bits >>> 32);
        if (elementSize < Long.BYTES || low == high) {
            int step = Math.min(elementSize, Integer.BYTES);
            queue.context.fill(queue.handle, address, low, step, size / step);
            return;
        }
        // No driver fills eight bytes at a time, so write one element and keep doubling.
        queue.context.fill(queue.handle, address, low, Integer.BYTES, 1);
        queue.context.fill(queue.handle, address + Integer.BYTES, high, Integer.BYTES, 1);
        for (long done = Long.BYTES; done < size; done *= 2) {
            queue.context.copyOnDevice(queue.handle, address + done, address, Math.min(done, size - done));
        }
    }

    /** Orders a queue after a buffer's pending work, by queueing a write that does nothing. */
    public static void orderOn(BufferView buffer, WorkQueue queue) {
        buffer.checkOpen();
        try {
            AccessSet accesses = AccessSet.of(buffer.resource, true);
            accesses.begin(queue, true);
            accesses.end(queue);
        } finally {
            Reference.reachabilityFence(buffer);
        }
    }

    public void close() {
        small.close();
        large.close();
    }
}
