package dev.kiln.runtime.tune;

import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.MemoryPool;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.runtime.memory.Transfers;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.target.ElementType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A copy of all that some launches may write. For one thread, inside the device's lifetime. */
final class Backup implements LaunchStep.Uses {
    /** Everything that the launches use, whether they write it or not. */
    final AccessSet accesses = new AccessSet(8);

    private final Map<Resource, List<BufferView>> written = new LinkedHashMap<>();
    private final List<Saved> saved = new ArrayList<>();

    private record Saved(BufferView original, BufferView copy) {}

    @Override
    public void add(BufferView buffer, boolean write) {
        add(buffer.resource, write);
        if (write && buffer.shape.length > 0) {
            written.computeIfAbsent(buffer.resource, _ -> new ArrayList<>())
                    .add(buffer.span().as(ElementType.I8));
        }
    }

    @Override
    public void add(Resource resource, boolean write) {
        accesses.makeRoom();
        accesses.add(resource, write);
    }

    /** Takes the memory for the copy. The caller releases it even if this throws. */
    void allocate(MemoryPool pool, String kernel) {
        List<BufferView> originals = new ArrayList<>();
        written.values().forEach(views -> originals.addAll(merged(views)));
        try {
            for (BufferView original : originals) {
                saved.add(new Saved(original, allocateBytes(pool, original.byteSize())));
            }
        } catch (OutOfDeviceMemoryException e) {
            long bytes = originals.stream().mapToLong(BufferView::byteSize).sum();
            throw new OutOfDeviceMemoryException(
                    "cannot time the choices of " + kernel + ": there is no room for a copy of the " + bytes
                            + " bytes that it may write. Nothing has run. Free that much, pass slices of only what"
                            + " it writes, or list one choice (" + e.getMessage() + ")",
                    e);
        }
    }

    /** The caller disposes of the view's resource. */
    static BufferView allocateBytes(MemoryPool pool, long bytes) {
        MemoryPool.Block block = pool.allocate(bytes);
        return new BufferView(block, block, ElementType.I8, block.address, Shape.rowMajor(bytes));
    }

    /** Joins the runs of one allocation's bytes that overlap, so that none is kept twice. */
    private static List<BufferView> merged(List<BufferView> runs) {
        runs.sort(Comparator.comparingLong(BufferView::firstAddress));
        List<BufferView> merged = new ArrayList<>();
        for (int first = 0, next = 0; first < runs.size(); first = next) {
            BufferView run = runs.get(first);
            long start = run.firstAddress();
            long end = start;
            for (; next < runs.size() && runs.get(next).firstAddress() <= end; next++) {
                end = Math.max(
                        end, runs.get(next).firstAddress() + runs.get(next).byteSize());
            }
            merged.add(new BufferView(run.resource, run, ElementType.I8, start, Shape.rowMajor(end - start)));
        }
        return merged;
    }

    /** Waits for the earlier work on everything that the launches use, throws what failed in it, and takes the copy. */
    void save(WorkQueue queue) {
        accesses.begin(queue, true);
        accesses.end(queue);
        for (Saved part : saved) {
            Transfers.copyOnDevice(part.copy, part.original, queue);
        }
        queue.synchronize();
    }

    /** Queues the copies back. */
    void restore(WorkQueue queue) {
        for (Saved part : saved) {
            Transfers.copyOnDevice(part.original, part.copy, queue);
        }
    }

    void release() {
        saved.forEach(part -> part.copy.resource.dispose());
    }
}
