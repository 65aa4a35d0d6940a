package dev.kiln.runtime;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Copies and fills. Host memory that is not pinned is staged, so no queued work ever points into it. */
final class Transfers {
    private static final int LARGE_FROM = 2 << 20;

    private final OpenDevice device;
    private final Chunks small;
    private final Chunks large;
    private final TreeMap<Long, Resource> pinned = new TreeMap<>();

    Transfers(OpenDevice device) {
        this.device = device;
        small = new Chunks(device, 256 << 10, 32);
        large = new Chunks(device, 8 << 20, 4);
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

    /** Copies between a buffer and host memory of the same size. With no stream, it waits for the copy. */
    void copy(Buffer buffer, MemorySegment host, boolean upload, @Nullable Stream on) {
        if (host.byteSize() != buffer.byteSize()) {
            throw new IllegalArgumentException(buffer + " has " + buffer.byteSize()
                    + " bytes, but the host side of the copy has " + host.byteSize() + ". Use slice to copy a part");
        }
        if (!upload && host.isReadOnly()) {
            throw new IllegalArgumentException("cannot copy " + buffer + " to a read-only segment");
        }
        device.lifetime.enter();
        try {
            WorkQueue queue = on == null ? device.defaultQueue() : on.queueOn(buffer.device());
            Resource pinnedHost = pinnedAround(host);
            Claim claim = Claim.of(buffer.resource, upload);
            if (pinnedHost != null) {
                claim.add(pinnedHost, !upload);
            }
            boolean blocks = on == null || (!upload && pinnedHost == null);
            if (blocks) {
                // Waiting here keeps the locks short, and reports a failed kernel before its output is read.
                if (queue.isOrdered()) {
                    buffer.resource.awaitWriters(queue);
                }
                queue.synchronize();
            }
            claim.begin(queue, queue.isOrdered());
            try {
                if (host.byteSize() > 0) {
                    move(queue, buffer.firstAddress(), host, upload, pinnedHost != null, blocks);
                }
            } finally {
                claim.end(queue);
            }
            if (blocks) {
                queue.synchronize();
            }
        } finally {
            device.lifetime.exit();
            Reference.reachabilityFence(on);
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

    private static void stageUp(WorkQueue queue, long address, MemorySegment host, Chunks chunks) {
        for (long at = 0; at < host.byteSize(); at += chunks.size) {
            long size = Math.min(chunks.size, host.byteSize() - at);
            Chunks.Chunk chunk = chunks.take();
            try {
                Bytes.copy(host.asSlice(at, size), chunk.segment);
                queue.context.copyToDevice(queue.handle, address + at, chunk.segment.address(), size);
                chunk.busyOn(queue);
            } finally {
                chunks.give(chunk);
            }
        }
    }

    /** The device fills one chunk while the host empties the other. */
    private static void stageDown(WorkQueue queue, long address, MemorySegment host, Chunks chunks) {
        long total = host.byteSize();
        ArrayDeque<Chunks.Chunk> filling = new ArrayDeque<>(2);
        try {
            long asked = 0;
            for (long at = 0; at < total; at += chunks.size) {
                for (; filling.size() < 2 && asked < total; asked += chunks.size) {
                    Chunks.Chunk chunk = chunks.take();
                    filling.add(chunk);
                    long size = Math.min(chunks.size, total - asked);
                    queue.context.copyToHost(queue.handle, chunk.segment.address(), address + asked, size);
                    chunk.busyOn(queue);
                }
                long size = Math.min(chunks.size, total - at);
                filling.getFirst().await();
                Bytes.copy(filling.getFirst().segment.asSlice(0, size), host.asSlice(at, size));
                chunks.give(filling.removeFirst());
            }
        } finally {
            for (Chunks.Chunk chunk : filling) {
                chunks.give(chunk);
            }
        }
    }

    static void copyOnDevice(Buffer to, Buffer from, Stream stream) {
        WorkQueue queue = stream.queueOn(to.device());
        to.device().checkOwns(from.device(), "buffer");
        if (from.type() != to.type() || from.length() != to.length()) {
            throw new IllegalArgumentException("cannot copy " + from + " to " + to + ". Use slice or as to match them");
        }
        long size = to.byteSize();
        long distance = Math.abs(to.firstAddress() - from.firstAddress());
        if (distance != 0 && distance < size) {
            throw new IllegalArgumentException("the two buffers of a copy overlap. Copy through a third");
        }
        Claim claim = Claim.of(to.resource, true);
        claim.add(from.resource, false);
        claim.begin(queue, queue.isOrdered());
        try {
            if (size > 0 && distance != 0) {
                queue.context.copyOnDevice(queue.handle, to.firstAddress(), from.firstAddress(), size);
            }
        } finally {
            claim.end(queue);
            Reference.reachabilityFence(stream);
            Reference.reachabilityFence(to);
            Reference.reachabilityFence(from);
        }
    }

    static void fill(Buffer buffer, long bits, Stream stream) {
        WorkQueue queue = stream.queueOn(buffer.device());
        Claim claim = Claim.of(buffer.resource, true);
        claim.begin(queue, queue.isOrdered());
        try {
            if (buffer.length() > 0) {
                fill(queue, buffer.firstAddress(), bits, buffer.type().size(), buffer.byteSize());
            }
        } finally {
            claim.end(queue);
            Reference.reachabilityFence(stream);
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

    /** Takes a buffer over for a stream, as a write that does nothing. */
    static void handOver(Buffer buffer, Stream stream) {
        try {
            WorkQueue queue = stream.queueOn(buffer.device());
            Claim claim = Claim.of(buffer.resource, true);
            claim.begin(queue, true);
            claim.end(queue);
        } finally {
            Reference.reachabilityFence(stream);
            Reference.reachabilityFence(buffer);
        }
    }

    void close() {
        small.close();
        large.close();
    }
}
