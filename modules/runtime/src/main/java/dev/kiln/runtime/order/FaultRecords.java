package dev.kiln.runtime.order;

import dev.kiln.runtime.lifetime.Failures;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.FaultRecord;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One stream's fault records, in pinned memory: one for each checked kernel that was launched since the last wait.
 * Guarded by the queue's lock.
 */
final class FaultRecords {
    static final int SLOTS = 256;

    private final WorkQueue queue;
    private final List<Throwable> found = new ArrayList<>();
    // These grow on demand, so that a short-lived stream stays small.
    private @Nullable KernelSignature[] kernels = new KernelSignature[2];
    private long[] firstLaunch = new long[2];
    private long[] lastLaunch = new long[2];
    private @Nullable MemorySegment memory;
    private long deviceAddress;
    private int used;
    private volatile boolean anyArmed;

    FaultRecords(WorkQueue queue) {
        this.queue = queue;
    }

    /** Returns the device address of a record for the launch that is being queued. */
    long arm(KernelSignature kernel) {
        takeMemory();
        return arm(kernel, slotOf(kernel));
    }

    /**
     * Returns the device address of a run of records, one for each kernel of the graph that is being queued. A graph has
     * their addresses among its arguments, so it gets those of its last replay unless other kernels hold them now.
     */
    long armAll(KernelSignature[] all, long lastAddress) {
        takeMemory();
        long last = (lastAddress - deviceAddress) / FaultRecord.BYTES;
        int first = last >= 0 && last + all.length <= SLOTS && areFreeFor(all, (int) last) ? (int) last : used;
        if (first + all.length > SLOTS) {
            collect();
            first = 0;
        }
        useUpTo(first + all.length);
        for (int i = 0; i < all.length; i++) {
            arm(all[i], first + i);
        }
        return deviceAddress + (long) first * FaultRecord.BYTES;
    }

    @SuppressWarnings("ReferenceEquality") // Each loaded kernel has its own signature.
    private boolean areFreeFor(KernelSignature[] all, int first) {
        for (int slot = first; slot < Math.min(used, first + all.length); slot++) {
            if (kernels[slot] != null && kernels[slot] != all[slot - first]) {
                return false;
            }
        }
        return true;
    }

    private void takeMemory() {
        if (memory == null) {
            memory = queue.siblings.faultPages.take();
            deviceAddress = queue.context.mapPinned(memory.address());
        }
    }

    private long arm(KernelSignature kernel, int slot) {
        lastLaunch[slot] = queue.timeline.submitted() + 1;
        if (kernels[slot] == null) {
            kernels[slot] = kernel;
            firstLaunch[slot] = lastLaunch[slot];
            anyArmed = true;
        }
        return deviceAddress + (long) slot * FaultRecord.BYTES;
    }

    @SuppressWarnings("ReferenceEquality") // Each loaded kernel has its own signature, and this is the hot path.
    private int slotOf(KernelSignature kernel) {
        int free = used;
        for (int slot = used - 1; slot >= 0; slot--) {
            if (kernels[slot] == kernel) {
                return slot;
            }
            if (kernels[slot] == null) {
                free = slot;
            }
        }
        if (free == SLOTS) {
            collect();
            free = 0;
        }
        useUpTo(free + 1);
        return free;
    }

    private void useUpTo(int end) {
        if (end > kernels.length) {
            kernels = Arrays.copyOf(kernels, 2 * end);
            firstLaunch = Arrays.copyOf(firstLaunch, 2 * end);
            lastLaunch = Arrays.copyOf(lastLaunch, 2 * end);
        }
        used = Math.max(used, end);
    }

    /** Throws the earliest fault among the kernels that were first launched up to a position. */
    void throwAny(long position) {
        if (!anyArmed) {
            return;
        }
        queue.lock.lock();
        try {
            freeFinishedSlots(position);
            anyArmed = used > 0;
            Failures.throwFirst(found);
        } finally {
            queue.lock.unlock();
        }
    }

    /** Frees the slots of kernels that ended without a fault. On finding a fault up to the position, collects all. */
    private void freeFinishedSlots(long position) {
        long reached = queue.timeline.reached();
        for (int slot = used - 1; slot >= 0; slot--) {
            if (kernels[slot] != null && KernelFault.isSet(record(slot))) {
                if (firstLaunch[slot] <= position) {
                    collect();
                    return;
                }
            } else if (lastLaunch[slot] <= reached) {
                kernels[slot] = null;
                if (slot == used - 1) {
                    used--;
                }
            }
        }
    }

    /** Reads and clears every record, which is safe only once no kernel can be writing one. */
    private void collect() {
        queue.drain();
        var faults = new TreeMap<Long, Throwable>();
        for (int slot = 0; slot < used; slot++) {
            KernelSignature kernel = kernels[slot];
            if (kernel != null && KernelFault.isSet(record(slot))) {
                // The kernels of a graph share a position.
                faults.put(firstLaunch[slot] * SLOTS + slot, KernelFault.decode(kernel, record(slot)));
                record(slot).fill((byte) 0);
            }
            kernels[slot] = null;
        }
        used = 0;
        found.addAll(faults.values());
    }

    private MemorySegment record(int slot) {
        return Objects.requireNonNull(memory).asSlice((long) slot * FaultRecord.BYTES, FaultRecord.BYTES);
    }

    void close() {
        queue.lock.lock();
        try {
            used = 0;
            anyArmed = false;
            if (memory != null) {
                queue.siblings.faultPages.give(memory);
                memory = null;
            }
        } finally {
            queue.lock.unlock();
        }
    }
}
