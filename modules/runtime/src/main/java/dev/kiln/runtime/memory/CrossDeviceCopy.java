package dev.kiln.runtime.memory;

import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.trace.WaitTrace;
import dev.kiln.target.ElementType;
import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.List;

/**
 * A copy from one device's buffer to another's, through the staging chunks of both. Each side sees ordinary copies of
 * pieces, and the two devices' locks are never held together, so copies in opposite directions cannot deadlock.
 */
public final class CrossDeviceCopy {
    private CrossDeviceCopy() {}

    /** Returns once the source has been read. The last pieces may still be queued on the destination's stream. */
    public static void run(Transfers destination, BufferView to, WorkQueue queue, Transfers source, BufferView from) {
        Transfers.checkAlike(to, from);
        queue.checkOpen();
        for (Transfers side : List.of(destination, source)) {
            side.queues.checkNotCapturing("a copy between devices", "Copy before or after Graph.launch");
        }
        source.queues.device.lifetime.enter();
        WaitTrace wait = source.queues.traceWait("copy");
        try {
            Transfers.awaitWrites(from, source.queues.defaultQueue());
            move(destination, to.as(ElementType.I8), queue, source, from.as(ElementType.I8));
        } finally {
            source.queues.device.lifetime.exit();
            DeviceQueues.end(wait);
            Reference.reachabilityFence(from);
        }
    }

    /** The source fills one chunk while the host hands the other to the destination. */
    private static void move(Transfers destination, BufferView to, WorkQueue queue, Transfers source, BufferView from) {
        long total = from.byteSize();
        StagingPool pool = source.stagingFor(total);
        ArrayDeque<StagingPool.Chunk> filling = new ArrayDeque<>(2);
        try {
            long asked = 0;
            for (long at = 0; at < total; at += pool.size) {
                for (; filling.size() < 2 && asked < total; asked += pool.size) {
                    filling.add(pool.take());
                    BufferView piece = from.slice(asked, Math.min(pool.size, total - asked));
                    download(piece, filling.getLast(), source.queues.defaultQueue());
                }
                long size = Math.min(pool.size, total - at);
                filling.getFirst().await();
                destination.copy(to.slice(at, size), filling.getFirst().segment.asSlice(0, size), true, queue);
                pool.give(filling.removeFirst());
            }
        } finally {
            for (StagingPool.Chunk chunk : filling) {
                pool.give(chunk);
            }
        }
    }

    private static void download(BufferView piece, StagingPool.Chunk chunk, WorkQueue queue) {
        AccessSet accesses = AccessSet.of(piece.resource, false);
        accesses.begin(queue, true);
        try {
            queue.traceCopy("to host", piece.byteSize());
            queue.context.copyToHost(queue.handle, chunk.segment.address(), piece.firstAddress(), piece.byteSize());
            chunk.busyOn(queue);
        } finally {
            accesses.end(queue);
        }
    }
}
