package dev.kiln.runtime.order;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;

/** The work of other streams that one stream has been told to wait for, and whose failures it therefore shares. */
final class Dependencies {
    private final WorkQueue queue;
    private final VectorClock waits = new VectorClock();
    /** The queue's first position that comes after all the waits. */
    private long passedAt;

    /** The waits at one moment, and whether a given position is past them all. */
    private record Snapshot(Map<WorkQueue, Long> waits, boolean passed) {}

    Dependencies(WorkQueue queue) {
        this.queue = queue;
    }

    /** Holds back the queue's next work until another queue reaches a position. The caller holds the queue's lock. */
    void waitFor(WorkQueue other, long position) {
        if (!other.timeline.hasReported(position) && awaited(other) < position) {
            other.timeline.makeWait(queue.handle, position);
            noteWait(other, position);
        }
    }

    /** Notes a wait that the driver already has. The caller holds the queue's lock. */
    synchronized void noteWait(WorkQueue other, long position) {
        waits.advance(other, position);
        passedAt = queue.timeline.submitted() + 1;
    }

    private synchronized long awaited(WorkQueue other) {
        return waits.of(other);
    }

    /**
     * Throws the faults of the queue's work up to a position that has been reached, and of all that this work waited
     * for. If there are none, all of it counts as reported, so no later call walks it again.
     */
    void throwFaults(long position) {
        queue.throwOwnFaults(position, true);
        if (!isEmpty()) {
            for (Map.Entry<WorkQueue, Long> reached : walk(position).entrySet()) {
                reached.getKey().timeline.report(reached.getValue());
            }
        }
        queue.timeline.report(position);
    }

    /** Throws the faults of every queue that this one waited for, even indirectly, and returns how far each has got. */
    private Map<WorkQueue, Long> walk(long position) {
        Map<WorkQueue, Long> reached = new LinkedHashMap<>(4);
        ArrayDeque<WorkQueue> unvisited = new ArrayDeque<>(4);
        reached.put(queue, position);
        for (WorkQueue next = queue; next != null; next = unvisited.poll()) {
            Snapshot snapshot = next.dependencies.snapshot(reached.getOrDefault(next, 0L));
            for (Map.Entry<WorkQueue, Long> wait : snapshot.waits.entrySet()) {
                WorkQueue other = wait.getKey();
                other.throwOwnFaults(wait.getValue(), snapshot.passed);
                if (!reached.containsKey(other)) {
                    unvisited.add(other);
                }
                reached.put(other, Math.max(reached.getOrDefault(other, 0L), snapshot.passed ? wait.getValue() : 0));
            }
        }
        return reached;
    }

    private synchronized boolean isEmpty() {
        waits.dropReported();
        return waits.size() == 0;
    }

    private synchronized Snapshot snapshot(long reached) {
        waits.dropReported();
        Map<WorkQueue, Long> copy = LinkedHashMap.newLinkedHashMap(waits.size());
        for (int i = 0; i < waits.size(); i++) {
            copy.put(waits.queue(i), waits.position(i));
        }
        return new Snapshot(copy, reached >= passedAt);
    }

    synchronized void clear() {
        waits.clear();
    }
}
