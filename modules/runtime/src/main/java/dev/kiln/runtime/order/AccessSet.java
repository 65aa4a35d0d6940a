package dev.kiln.runtime.order;

import java.util.Arrays;

/** The resources that one launch or copy reads and writes, in their global locking order. For one thread at a time. */
public final class AccessSet {
    private Resource[] resources;
    private boolean[] writes;
    private int count;

    public AccessSet(int capacity) {
        resources = new Resource[capacity];
        writes = new boolean[capacity];
    }

    public static AccessSet of(Resource resource, boolean write) {
        var accesses = new AccessSet(2);
        accesses.add(resource, write);
        return accesses;
    }

    public void clear() {
        count = 0;
    }

    /** Makes sure that one more resource fits. */
    public void makeRoom() {
        if (count == resources.length) {
            resources = Arrays.copyOf(resources, 2 * count);
            writes = Arrays.copyOf(writes, 2 * count);
        }
    }

    public void add(Resource resource, boolean write) {
        int at = 0;
        for (int end = count; at < end; ) {
            int middle = (at + end) >>> 1;
            if (resources[middle].id < resource.id) {
                at = middle + 1;
            } else {
                end = middle;
            }
        }
        if (at < count && resources[at].id == resource.id) {
            writes[at] |= write;
            return;
        }
        for (int i = count++; i > at; i--) {
            resources[i] = resources[i - 1];
            writes[i] = writes[i - 1];
        }
        resources[at] = resource;
        writes[at] = write;
    }

    /**
     * Locks the resources and the queue, and records the queue's next work as their latest use. The caller queues that
     * work and then calls {@link #end}, so no other thread sees a use before there is work to wait for.
     *
     * @param ordered whether the queue first waits for conflicting work of other queues
     */
    public void begin(WorkQueue queue, boolean ordered) {
        lockResources();
        queue.lock.lock();
        boolean begun = false;
        try {
            queue.checkOpen();
            queue.followCaller();
            for (int i = 0; i < count; i++) {
                resources[i].checkOpen();
                if (ordered || resources[i].isAlwaysOrdered()) {
                    resources[i].waitForConflicts(queue, writes[i]);
                }
            }
            for (int i = 0; i < count; i++) {
                resources[i].recordUse(queue, writes[i], ordered || resources[i].isAlwaysOrdered());
            }
            begun = true;
        } finally {
            if (!begun) {
                unlock(queue);
            }
        }
    }

    public void end(WorkQueue queue) {
        try {
            queue.submit();
        } finally {
            unlock(queue);
        }
    }

    private void unlock(WorkQueue queue) {
        queue.lock.unlock();
        unlockResources();
    }

    /** Holds back other threads' work on the resources. Until it unlocks, the caller may use no other shared one. */
    public void lockResources() {
        for (int i = 0; i < count; i++) {
            resources[i].lock.lock();
        }
    }

    public void unlockResources() {
        for (int i = count - 1; i >= 0; i--) {
            resources[i].lock.unlock();
        }
    }
}
