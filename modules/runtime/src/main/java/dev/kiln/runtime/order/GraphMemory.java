package dev.kiln.runtime.order;

import java.util.ArrayList;
import java.util.List;

/**
 * What was both made and closed during one capture, such as a pipeline's scratch buffers. It stays allocated for the
 * graph, and every replay counts as a write of it as a whole.
 */
public final class GraphMemory extends Resource {
    private final List<Resource> adopted = new ArrayList<>();
    private boolean disposed;

    public GraphMemory(DeviceQueues queues) {
        super(queues, "graph", 0);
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

    @Override
    boolean isAlwaysOrdered() {
        return true;
    }

    @Override
    protected void releaseWhenIdle() {
        List<Resource> resources;
        synchronized (this) {
            disposed = true;
            resources = List.copyOf(adopted);
            adopted.clear();
        }
        for (Resource resource : resources) {
            resource.inheritUses(this);
            resource.releaseWhenIdle();
        }
    }

    @Override
    public String leakName() {
        return "A graph of " + device.info.id();
    }
}
