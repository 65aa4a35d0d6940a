package dev.kiln.host.sanitizer;

import dev.kiln.host.abi.Event;
import dev.kiln.runtime.SanitizerException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares each access of a running block with the earlier ones to its bytes, and records it. */
final class RaceDetector {
    /** For each kind of access, a bit for each kind that it conflicts with. Atomics conflict only if their scopes differ. */
    private static final int[] CONFLICTS = {0b1010, 0b1111, 0b1010, 0b1111};

    private static final int LANES_SHIFT = 5;

    private final CheckedLaunch launch;
    private final BlockOrder order;
    private final List<Overwrite> overwrites = new ArrayList<>();

    /** The first read of unwritten shared memory. It waits for the next barrier, before which it may turn out to be a race. */
    private @Nullable SanitizerException unwritten;

    /** A store that races only with another, which does no harm if it leaves the bytes as they are. */
    private record Overwrite(
            Region region, long address, int size, long before, Reports.Access earlier, Reports.Access later) {}

    RaceDetector(CheckedLaunch launch, BlockOrder order) {
        this.launch = launch;
        this.order = order;
    }

    void access(Shadow shadow, long word, int thread, long address, long size) {
        Region region = shadow.region;
        Event event = Event.of(word);
        boolean atomic = Event.has(word, Event.ATOMIC);
        boolean shared = region.isShared();
        if (atomic && event != Event.WRITE) {
            order.read(word, thread, address, shared);
        }
        int kind = (event == Event.READ ? Shadow.READ : Shadow.WRITE) + (atomic ? Shadow.ATOMIC_READ : 0);
        long epoch = Epoch.of(launch.timeline.now(), word, thread);
        // Shared memory is new for each block, but its shadow is not cleared.
        long oldest = shared ? order.start : 1;
        boolean needsValue = shared && event != Event.WRITE && !Event.has(word, Event.MERGE);
        boolean anyWritten = false;
        long firstUnwritten = -1;
        long offset = address - region.start;
        for (long end = offset + size; offset < end; ) {
            Shadow.Page page = shadow.page(offset, end);
            int cell = (int) (offset & ((1 << Shadow.PAGE_SHIFT) - 1)) >> page.cellShift;
            if (needsValue && isWritten(page, cell, oldest)) {
                anyWritten = true;
            } else if (needsValue && firstUnwritten < 0) {
                firstUnwritten = offset;
            }
            compare(region, page, cell, offset, kind, epoch, oldest);
            record(page, cell, kind, epoch, oldest);
            offset += 1 << page.cellShift;
        }
        if (firstUnwritten >= 0 && !(anyWritten && Event.has(word, Event.COPY))) {
            noteUnwritten(region, firstUnwritten, describe(kind, epoch));
        }
        if (Event.has(word, Event.OBSERVES)) {
            order.observe(thread, address);
        }
        if (atomic && event != Event.READ) {
            order.write(word, thread, address, shared);
        }
    }

    private static boolean isWritten(Shadow.Page page, int cell, long oldest) {
        return Epoch.time(page.get(2 * Shadow.WRITE, cell)) >= oldest
                || Epoch.time(page.get(2 * Shadow.ATOMIC_WRITE, cell)) >= oldest;
    }

    private void compare(Region region, Shadow.Page page, int cell, long offset, int kind, long epoch, long oldest) {
        int thread = Epoch.thread(epoch);
        boolean atomic = kind >= Shadow.ATOMIC_READ;
        for (int plane = 0; plane < Shadow.PLANES; plane++) {
            int otherKind = plane >> 1;
            long other = (CONFLICTS[kind] >> otherKind & 1) == 0 ? 0 : page.get(plane, cell);
            if (Epoch.time(other) < oldest
                    || (atomic && otherKind >= Shadow.ATOMIC_READ && shareScope(epoch, other))
                    || order.isBefore(other, thread, atomic)
                    || (otherKind == Shadow.READ && order.haveMetSince(other, thread))
                    || (!atomic
                            && otherKind == Shadow.ATOMIC_WRITE
                            && order.hasSeen(other, thread, region.start + offset))) {
                continue;
            }
            if (kind != Shadow.WRITE || otherKind != Shadow.WRITE) {
                throw launch.reports.race(region, offset, describe(otherKind, other), describe(kind, epoch));
            }
            long address = region.start + offset;
            int size = 1 << page.cellShift;
            overwrites.add(new Overwrite(
                    region,
                    address,
                    size,
                    Sanitizer.read(address, size),
                    describe(otherKind, other),
                    describe(kind, epoch)));
        }
    }

    private boolean shareScope(long epoch, long other) {
        return !(Epoch.hasBlockScope(epoch) || Epoch.hasBlockScope(other)) || order.blockOf(other) == order.block;
    }

    /**
     * Keeps the oldest access of a kind that the new one does not come after, and one more: of another subgroup if it can, and
     * otherwise the newest. Whatever a barrier fails to order with a dropped access, it fails to order with one of these.
     */
    private void record(Shadow.Page page, int cell, int kind, long epoch, long oldest) {
        int thread = Epoch.thread(epoch);
        long first = page.get(2 * kind, cell);
        long second = page.get(2 * kind + 1, cell);
        boolean keepsFirst = Epoch.time(first) >= oldest && !order.isBefore(first, thread, false);
        if (!keepsFirst) {
            boolean keepsSecond = Epoch.time(second) >= oldest && !order.isBefore(second, thread, false);
            page.set(2 * kind, cell, keepsSecond ? second : epoch);
            if (second != 0) {
                page.set(2 * kind + 1, cell, keepsSecond ? epoch : 0);
            }
        } else if (!areNeighbours(first, epoch)
                || areNeighbours(first, second)
                || Epoch.time(second) < oldest
                || order.isBefore(second, thread, false)) {
            page.set(2 * kind + 1, cell, epoch);
        }
    }

    private static boolean areNeighbours(long a, long b) {
        return Epoch.thread(a) >> LANES_SHIFT == Epoch.thread(b) >> LANES_SHIFT;
    }

    private Reports.Access describe(int kind, long epoch) {
        boolean writes = kind == Shadow.WRITE || kind == Shadow.ATOMIC_WRITE;
        return new Reports.Access(
                order.blockOf(epoch), Epoch.thread(epoch), Epoch.site(epoch), writes, kind >= Shadow.ATOMIC_READ);
    }

    /** A thread that failed a check has left its part unwritten, and the check is what the user should hear of. */
    private void noteUnwritten(Region region, long offset, Reports.Access read) {
        if (unwritten == null && !launch.shape.hasFailedCheck()) {
            unwritten = launch.reports.unwritten(region, offset, read);
        }
    }

    @Nullable
    SanitizerException unwritten() {
        return unwritten;
    }

    /** Judges the last store, which has been made by the time of the next event. */
    void checkOverwrites() {
        if (overwrites.isEmpty()) {
            return;
        }
        for (Overwrite store : overwrites) {
            if (Sanitizer.read(store.address, store.size) != store.before) {
                throw launch.reports.race(store.region, store.address - store.region.start, store.earlier, store.later);
            }
        }
        overwrites.clear();
    }
}
