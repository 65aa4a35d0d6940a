package dev.kiln.host.sanitizer;

import dev.kiln.runtime.OutOfDeviceMemoryException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The memory that outlives a launch: buffers, what kernels took from {@code malloc}, and other libraries' memory. What is freed
 * is held back for a while, so that a stale pointer does not lead to a new buffer. Safe for many threads at once.
 */
public final class DeviceMemory {
    private static final long MOST_HELD_BYTES = 256 << 20;
    private static final int MOST_HELD_REGIONS = 1 << 16;

    private final Sanitizer.Host host;
    private final TreeMap<Long, Region> own = new TreeMap<>();
    private final List<Region> foreign = new ArrayList<>();
    private final ArrayDeque<Region> held = new ArrayDeque<>();
    private long heldBytes;

    DeviceMemory(Sanitizer.Host host) {
        this.host = host;
    }

    public long allocate(long bytes) {
        return allocate(Region.Kind.BUFFER, bytes);
    }

    synchronized long allocate(Region.Kind kind, long bytes) {
        while (true) {
            try {
                long address = host.allocate(bytes);
                own.put(address, new Region(kind, "", address, bytes));
                return address;
            } catch (OutOfDeviceMemoryException e) {
                if (held.isEmpty()) {
                    throw e;
                }
                releaseOldest();
            }
        }
    }

    /** The latest is always held, since a running kernel may be between a check and its access. */
    public synchronized void free(long address) {
        Region region = own.get(address);
        if (region == null || region.freed) {
            return;
        }
        while (heldBytes > MOST_HELD_BYTES || held.size() >= MOST_HELD_REGIONS) {
            releaseOldest();
        }
        region.freed = true;
        held.add(region);
        heldBytes += region.size;
    }

    private void releaseOldest() {
        Region oldest = held.remove();
        heldBytes -= oldest.size;
        own.remove(oldest.start);
        host.free(oldest.start);
    }

    /** Returns the bytes that are freed but not yet given back. */
    public synchronized long heldBack() {
        return heldBytes;
    }

    public synchronized void addForeign(long address, long bytes) {
        foreign.add(new Region(Region.Kind.FOREIGN, "", address, bytes));
    }

    public synchronized void removeForeign(long address, long bytes) {
        for (int i = 0; i < foreign.size(); i++) {
            if (foreign.get(i).start == address && foreign.get(i).size == bytes) {
                foreign.remove(i).freed = true;
                return;
            }
        }
    }

    /** Returns the region that is nearest to an access. Of foreign ones that hold it, that is the largest. */
    synchronized @Nullable Region nearest(long address, long size) {
        Region best = Region.nearest(own, address);
        for (Region region : foreign) {
            boolean larger = best != null
                    && best.kind == Region.Kind.FOREIGN
                    && (region.size > best.size || !best.contains(address, size));
            best = larger && region.contains(address, size) ? region : Region.nearer(best, region, address);
        }
        return best;
    }

    public synchronized void close() {
        for (long address : own.keySet()) {
            host.free(address);
        }
        own.clear();
    }
}
