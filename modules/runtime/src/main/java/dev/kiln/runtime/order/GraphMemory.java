package dev.kiln.runtime.order;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What was both made and closed during one capture, such as a pipeline's scratch buffers. It stays allocated for the
 * graph, and for any other that has copied its steps. Every replay counts as a write of it as a whole.
 */
public final class GraphMemory extends Resource {
    private final List<Resource> adopted = new ArrayList<>();

    /** The memory of other graphs, which steps that were copied from them use. */
    private final Set<GraphMemory> shared = new HashSet<>();

    private final AtomicInteger holders = new AtomicInteger(1);
    private boolean disposed;

    public GraphMemory(DeviceQueues queues) {
        super(queues, "graph that owns one of its buffers", 0);
    }

    /** Takes over a resource that is sealed, unless the device has closed meanwhile. */
    synchronized boolean adopt(Resource resource) {
        if (!disposed) {
            // Replays do not look at its own clocks, so work that another thread gave it must end first.
            resource.awaitIdleOrLoss();
            resource.keeper = this;
            adopted.add(resource);
        }
        return !disposed;
    }

    /** Keeps all that another graph's memory holds, for as long as this lasts. The other is not disposed of. */
    void share(GraphMemory other) {
        List<GraphMemory> parts = other.parts();
        synchronized (this) {
            for (GraphMemory part : parts) {
                if (!disposed && shared.add(part)) {
                    part.holders.incrementAndGet();
                }
            }
        }
    }

    /** Leaves out an empty one, so that a graph that is updated from its own steps builds no chain. */
    private synchronized List<GraphMemory> parts() {
        List<GraphMemory> parts = new ArrayList<>(shared);
        if (!adopted.isEmpty()) {
            parts.add(this);
        }
        return parts;
    }

    @Override
    boolean isAlwaysOrdered() {
        return true;
    }

    @Override
    public void dispose() {
        if (holders.decrementAndGet() > 0) {
            return;
        }
        seal();
        List<Resource> resources;
        List<GraphMemory> others;
        synchronized (this) {
            disposed = true;
            resources = List.copyOf(adopted);
            others = List.copyOf(shared);
            adopted.clear();
            shared.clear();
        }
        for (Resource resource : resources) {
            resource.inheritUses(this);
            resource.releaseWhenIdle();
        }
        for (GraphMemory other : others) {
            other.dispose();
        }
    }

    @Override
    public String leakName() {
        return "A graph of " + device.info.id();
    }
}
