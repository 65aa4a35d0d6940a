package dev.kiln.runtime;

/** The resources of one launch or copy, kept in their global locking order. For one thread at a time. */
final class Claim {
    private final Resource[] resources;
    private final boolean[] writes;
    private int count;

    Claim(int capacity) {
        resources = new Resource[capacity];
        writes = new boolean[capacity];
    }

    static Claim of(Resource resource, boolean write) {
        var claim = new Claim(2);
        claim.add(resource, write);
        return claim;
    }

    void clear() {
        count = 0;
    }

    void add(Resource resource, boolean write) {
        int at = 0;
        while (at < count && resources[at].id < resource.id) {
            at++;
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
     * Locks the resources and the queue, and takes the resources over for the queue's next work. The caller queues
     * that work and then calls {@link #end}, so nobody sees the new owner before its work is there to wait for.
     */
    void begin(WorkQueue queue, boolean ordered) {
        for (int i = 0; i < count; i++) {
            resources[i].lock.lock();
        }
        queue.lock.lock();
        boolean begun = false;
        try {
            queue.checkOpen();
            queue.followCaller();
            for (int i = 0; i < count; i++) {
                resources[i].checkOpen();
                if (ordered) {
                    resources[i].order(queue, writes[i]);
                }
            }
            for (int i = 0; i < count; i++) {
                resources[i].claim(queue, writes[i], ordered);
            }
            begun = true;
        } finally {
            if (!begun) {
                unlock(queue);
            }
        }
    }

    void end(WorkQueue queue) {
        try {
            queue.submit();
        } finally {
            unlock(queue);
        }
    }

    private void unlock(WorkQueue queue) {
        queue.lock.unlock();
        for (int i = count - 1; i >= 0; i--) {
            resources[i].lock.unlock();
        }
    }
}
