package dev.kiln.runtime.graph;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.launch.LaunchNode;
import dev.kiln.runtime.launch.LaunchStep;
import dev.kiln.runtime.memory.Transfer;
import dev.kiln.runtime.order.DeviceQueues;
import dev.kiln.runtime.order.Resource;
import dev.kiln.runtime.order.Step;
import dev.kiln.runtime.order.WorkQueue;
import dev.kiln.runtime.spi.DeviceGraph;
import dev.kiln.runtime.trace.StreamTrace;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.KilnException;
import dev.kiln.target.portable.FaultRecord;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The driver's graph for a chain of kernels and transfers. It is built by its first replay, when the locks show that its
 * memory and code are alive, and then follows changes of the kernels' grids and arguments.
 */
final class Executable extends Resource {
    /** For each step that is not empty, a {@link LaunchNode} or a transfer's key. */
    private final Object[] nodes;

    /** The kernels that take a fault record, in the order of their first steps, and each node's index among them. */
    private final KernelSignature[] checked;

    private final int[] records;
    private long firstRecord;
    private @Nullable DeviceGraph graph;
    private boolean stepByStep;
    private @Nullable String kernelNames;

    Executable(DeviceQueues queues, List<Step> work) {
        super(queues, "graph", 0);
        nodes = new Object[work.size()];
        records = new int[work.size()];
        var indices = new IdentityHashMap<Entrypoint, Integer>();
        List<KernelSignature> kernels = new ArrayList<>();
        for (int i = 0; i < nodes.length; i++) {
            if (work.get(i) instanceof LaunchStep launch) {
                Entrypoint entry = launch.entry();
                nodes[i] = new LaunchNode(entry);
                if (entry.faultOffset >= 0 && indices.putIfAbsent(entry, kernels.size()) == null) {
                    kernels.add(entry.signature);
                }
                records[i] = indices.getOrDefault(entry, -1);
            } else {
                nodes[i] = ((Transfer) work.get(i)).key;
            }
        }
        checked = kernels.toArray(new KernelSignature[0]);
        stepByStep = nodes.length == 0 || checked.length > WorkQueue.MOST_FAULT_RECORDS;
    }

    /** Returns whether the steps differ from this graph's at most in the kernels' grids and arguments. */
    boolean suits(List<Step> work) {
        boolean same = work.size() == nodes.length;
        for (int i = 0; same && i < nodes.length; i++) {
            same = work.get(i) instanceof LaunchStep launch
                    ? nodes[i] instanceof LaunchNode node && node.entry == launch.entry()
                    : ((Transfer) work.get(i)).key.equals(nodes[i]);
        }
        return same;
    }

    /**
     * Queues steps that suit this graph. The caller has begun their accesses, and a write of this.
     *
     * @param changed whether a grid or an argument may differ from the last replay's
     */
    void queue(WorkQueue queue, List<Step> work, boolean changed) {
        if (!stepByStep) {
            long record = checked.length == 0 ? 0 : queue.faultRecordsFor(checked, firstRecord);
            if (graph == null || changed || record != firstRecord) {
                firstRecord = record;
                bringUpToDate(queue, work);
            }
        }
        StreamTrace trace = queue.trace();
        if (trace != null) {
            trace.beginGraph(kernelNames(), nodes.length);
        }
        if (stepByStep) {
            for (int i = 0; i < work.size(); i++) {
                work.get(i).queue(queue);
            }
        } else {
            Objects.requireNonNull(graph).launch(queue.handle);
        }
    }

    private String kernelNames() {
        if (kernelNames == null) {
            Set<String> names = new LinkedHashSet<>();
            for (Object node : nodes) {
                if (node instanceof LaunchNode launch) {
                    names.add(launch.entry.signature.name());
                }
            }
            kernelNames = String.join(", ", names);
        }
        return kernelNames;
    }

    private void bringUpToDate(WorkQueue queue, List<Step> work) {
        // A graph that is half built or half changed is never launched.
        stepByStep = true;
        try {
            boolean building = graph == null;
            if (building) {
                graph = queue.context.createGraph().orElse(null);
            }
            if (graph != null) {
                setNodes(graph, queue, work, building);
                stepByStep = false;
            }
        } catch (DeviceLostException lost) {
            throw lost;
        } catch (KilnException refused) {
            LoggerFactory.getLogger(Executable.class)
                    .warn("The driver refused a graph, so it is replayed step by step: {}", refused.getMessage());
        }
    }

    private void setNodes(DeviceGraph graph, WorkQueue queue, List<Step> work, boolean building) {
        for (int i = 0; i < nodes.length; i++) {
            if (nodes[i] instanceof LaunchNode node) {
                long record = records[i] < 0 ? 0 : firstRecord + (long) records[i] * FaultRecord.BYTES;
                node.set(graph, queue, (LaunchStep) work.get(i), record);
            } else if (building) {
                ((Transfer) work.get(i)).addTo(graph);
            }
        }
        if (building) {
            graph.instantiate();
        }
    }

    @Override
    protected void release() {
        if (graph != null) {
            graph.close();
        }
    }
}
