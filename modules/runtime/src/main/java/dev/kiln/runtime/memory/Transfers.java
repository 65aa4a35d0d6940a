package dev.kiln.runtime.memory;

import dev.kiln.runtime.lifetime.DeviceState;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.trace.WaitTrace;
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
    final DeviceQueues queues;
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
        WaitTrace wait = null;
        try {
            WorkQueue queue = on == null ? queues.defaultQueue() : on;
            Resource pinnedHost = pinnedAround(host);
            boolean blocks = on == null || (!upload && pinnedHost == null);
            Capture capture = queues.capture();
            if (capture != null && !blocks) {
                if (pinnedHost != null) {
                    Transfer.capturePinned(capture, queue, buffer, pinnedHost, host, upload);
                } else {
                    Transfer.captureValues(capture, queue, buffer, host);
                }
                return;
            }
            AccessSet accesses = AccessSet.of(buffer.resource, upload);
            if (pinnedHost != null) {
                accesses.add(pinnedHost, !upload);
            }
            if (blocks) {
                queues.checkNotCapturing(
                        upload ? "a blocking upload" : "a blocking read",
                        upload
                                ? "Upload before the capture, or pass the stream to copyFrom"
                                : "Read after Graph.launch, copy to the device's PinnedMemory on the stream, or end a"
                                        + " pipeline with a method that does not wait, such as sumInto or into(target, count)");
                wait = queues.traceWait("copy");
                awaitWrites(buffer, queue);
            }
            accesses.begin(queue, queue.isOrdered());
            try {
                queue.traceCopy(upload ? "to device" : "to host", host.byteSize());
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
            DeviceQueues.end(wait);
            Reference.reachabilityFence(buffer);
        }
    }

    /** Waiting before a blocking copy keeps its locks short, and reports a failed kernel before its output is read. */
    static void awaitWrites(BufferView buffer, WorkQueue queue) {
        if (queue.isOrdered()) {
            buffer.resource.awaitWriters(queue);
        }
        queue.synchronize();
    }

    StagingPool stagingFor(long bytes) {
        return bytes < LARGE_FROM ? small : large;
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
            stageUp(queue, address, host, stagingFor(size));
        } else {
            stageDown(queue, address, host, stagingFor(size));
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

    static void checkAlike(BufferView to, BufferView from) {
        to.checkContiguous();
        from.checkContiguous();
        if (from.type != to.type || from.shape.length != to.shape.length) {
            throw new IllegalArgumentException("cannot copy " + from + " to " + to + ". Use slice or as to match them");
        }
    }

    public static void copyOnDevice(BufferView to, BufferView from, WorkQueue queue) {
        checkAlike(to, from);
        long size = to.byteSize();
        long distance = Math.abs(to.firstAddress() - from.firstAddress());
        if (distance != 0 && distance < size) {
            throw new IllegalArgumentException("the two buffers of a copy overlap. Copy through a third");
        }
        Capture capture = queue.siblings.capture();
        if (capture != null) {
            Transfer.captureCopy(capture, queue, to, from);
            return;
        }
        AccessSet accesses = AccessSet.of(to.resource, true);
        accesses.add(from.resource, false);
        accesses.begin(queue, queue.isOrdered());
        try {
            if (size > 0 && distance != 0) {
                queue.traceCopy("on device", size);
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
        Capture capture = queue.siblings.capture();
        if (capture != null) {
            Transfer.fill(capture, queue, buffer, bits);
            return;
        }
        long size = buffer.byteSize();
        int width = Scalars.patternBytes(bits, buffer.type);
        AccessSet accesses = AccessSet.of(buffer.resource, true);
        accesses.begin(queue, queue.isOrdered());
        try {
            queue.traceCopy("fill", size);
            if (size > 0 && width < Long.BYTES) {
                queue.context.fill(queue.handle, buffer.firstAddress(), (int) bits, width, size / width);
            } else if (size > 0) {
                Transfer.fill(null, queue, buffer, bits);
            }
        } finally {
            accesses.end(queue);
            Reference.reachabilityFence(buffer);
        }
    }

    /** Orders a queue after a buffer's pending work, by queueing a write that does nothing. */
    public static void orderOn(BufferView buffer, WorkQueue queue) {
        buffer.checkOpen();
        queue.siblings.checkNotCapturing("another library's work", "Put that between two graphs");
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
