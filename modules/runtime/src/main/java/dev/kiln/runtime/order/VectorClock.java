package dev.kiln.runtime.order;

import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Timeline} position for each of some queues. A lookup takes constant time, and reusing an entry allocates
 * nothing. Entries that have been reported are dropped before the table grows. Its owner guards it.
 */
final class VectorClock {
    private static final int MOST_SCANNED = 8;
    private static final WorkQueue[] NO_QUEUES = {};
    private static final long[] NO_POSITIONS = {};

    private WorkQueue[] queues = NO_QUEUES;
    private long[] positions = NO_POSITIONS;
    private int size;
    private @Nullable IdentityHashMap<WorkQueue, Integer> index;

    int size() {
        return size;
    }

    WorkQueue queue(int entry) {
        return queues[entry];
    }

    long position(int entry) {
        return positions[entry];
    }

    /** Returns a queue's position, or 0, which is before all of its work. */
    long of(WorkQueue queue) {
        int entry = find(queue);
        return entry < 0 ? 0 : positions[entry];
    }

    /** Moves a queue's position forward, unless it is further already. */
    void advance(WorkQueue queue, long position) {
        int entry = find(queue);
        if (entry >= 0) {
            positions[entry] = Math.max(positions[entry], position);
            return;
        }
        if (size == queues.length) {
            dropReported();
            if (2 * size >= queues.length) {
                queues = Arrays.copyOf(queues, Math.max(2, 2 * queues.length));
                positions = Arrays.copyOf(positions, queues.length);
            }
        }
        append(queue, position);
    }

    /** Leaves this as the only entry. */
    void reset(WorkQueue queue, long position) {
        if (size == 1 && queues[0] == queue) {
            positions[0] = position;
        } else {
            clear();
            advance(queue, position);
        }
    }

    void clear() {
        Arrays.fill(queues, 0, size, null);
        size = 0;
        index = null;
    }

    /** Drops the entries whose work has ended and has had its failures thrown. */
    void dropReported() {
        int before = size;
        size = 0;
        index = null;
        for (int entry = 0; entry < before; entry++) {
            if (!queues[entry].timeline.hasReported(positions[entry])) {
                append(queues[entry], positions[entry]);
            }
        }
        Arrays.fill(queues, size, before, null);
    }

    private void append(WorkQueue queue, long position) {
        if (index != null) {
            index.put(queue, size);
        }
        queues[size] = queue;
        positions[size++] = position;
    }

    private int find(WorkQueue queue) {
        if (size <= MOST_SCANNED) {
            int entry = size - 1;
            while (entry >= 0 && queues[entry] != queue) {
                entry--;
            }
            return entry;
        }
        if (index == null) {
            index = new IdentityHashMap<>(size);
            for (int entry = 0; entry < size; entry++) {
                index.put(queues[entry], entry);
            }
        }
        return index.getOrDefault(queue, -1);
    }
}
