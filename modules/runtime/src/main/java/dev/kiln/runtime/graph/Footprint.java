package dev.kiln.runtime.graph;

import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Transfer;
import dev.kiln.runtime.order.AccessSet;
import dev.kiln.runtime.order.GraphMemory;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.Step;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that a graph's steps read and write, so that a replay is ordered and checked as one piece of work. */
final class Footprint implements LaunchStep.Uses {
    /** Views that were closed when the capture ended, and open ones in their place: only their memory must live on. */
    private final IdentityHashMap<BufferView, BufferView> standIns = new IdentityHashMap<>();

    private final List<BufferView> buffers = new ArrayList<>();
    private final IdentityHashMap<BufferView, Step> firstUsers = new IdentityHashMap<>();
    private final List<Step> steps;
    final GraphMemory memory;
    final AccessSet accesses = new AccessSet(16);
    private @Nullable Step step;

    Footprint(List<Step> steps, GraphMemory memory) {
        this.steps = steps;
        this.memory = memory;
        gather();
        for (BufferView buffer : buffers) {
            if (buffer.isClosed()) {
                standIns.put(buffer, buffer.duplicate());
            }
        }
        gather();
    }

    /** Looks at the steps anew. It allocates only when they use more than ever before. */
    void gather() {
        buffers.clear();
        firstUsers.clear();
        accesses.clear();
        add(memory, true);
        for (int i = 0; i < steps.size(); i++) {
            step = steps.get(i);
            if (step instanceof LaunchStep launch) {
                launch.addUses(this);
            } else if (step instanceof Transfer transfer) {
                add(transfer.written, true);
                if (transfer.read != null) {
                    add(transfer.read, false);
                }
            }
        }
    }

    @Override
    public void add(BufferView buffer, boolean write) {
        add(buffer.resource, write);
        BufferView checked = standIns.getOrDefault(buffer, buffer);
        if (!buffer.resource.isAdopted() && !firstUsers.containsKey(checked)) {
            buffers.add(checked);
            firstUsers.put(checked, Objects.requireNonNull(step));
        }
    }

    @Override
    public void add(Resource resource, boolean write) {
        accesses.makeRoom();
        accesses.add(resource.keeper(), write);
    }

    /** Throws if a buffer is closed, and says which. */
    void checkOpen() {
        for (int i = 0; i < buffers.size(); i++) {
            try {
                buffers.get(i).checkOpen();
            } catch (IllegalStateException closed) {
                throw new IllegalStateException(
                        "the graph has " + firstUsers.get(buffers.get(i)) + " that uses " + buffers.get(i) + ", but "
                                + closed.getMessage() + ". Keep it open, or give the graph another",
                        closed);
            }
        }
    }
}
