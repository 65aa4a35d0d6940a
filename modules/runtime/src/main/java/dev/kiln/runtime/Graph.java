package dev.kiln.runtime;

import dev.kiln.runtime.graph.Replay;
import dev.kiln.runtime.order.Capture;
import dev.kiln.runtime.order.WorkQueue;
import java.lang.ref.Reference;
import java.util.List;

/**
 * Launches, copies and fills that {@link Stream#capture} recorded, and that are queued again in one call. A replay runs
 * them in order, and is ordered with other streams, and throws failed checks, as they would one by one.
 *
 * <p>Any thread may use it, and several at once, except while one of its {@link #launches} is being changed. The caller
 * closes it, which is safe while a replay runs. A cleaner closes a forgotten one, and logs a warning.
 *
 * <p>It owns the buffers that were both allocated and closed during the capture. Any other stays its owner's, who must
 * keep it open for as long as the graph is launched.
 */
public final class Graph implements AutoCloseable {
    private final Stream stream;
    private final Replay replay;

    Graph(Stream stream) {
        this.stream = stream;
        replay = new Replay(stream.device().open.queues);
    }

    /** Returns the device. */
    public Device device() {
        return stream.device();
    }

    /**
     * Queues the graph on the stream that it was captured on, without waiting. The first replay builds the driver's graph,
     * and later ones allocate nothing on a platform thread.
     *
     * @throws IllegalStateException if the graph, the stream, or a buffer or module that it uses is closed. Nothing is
     *     queued then
     */
    public void launch() {
        launch(stream);
    }

    /** Queues the graph on any stream of its device, as {@link #launch()} does. A capture records a copy of its steps. */
    public void launch(Stream on) {
        try {
            WorkQueue queue = on.queueOn(device());
            Capture capture = queue.siblings.capture();
            if (capture == null) {
                replay.launch(queue);
            } else {
                replay.addTo(capture, queue, Launch::toStep);
            }
        } finally {
            Reference.reachabilityFence(on);
        }
    }

    /**
     * Returns the graph's own launches, in order. Changing one's scalars, buffers or grid changes later replays, until
     * the next {@link #update}. They are copies: a change to a {@link Launch} that the capture saw has no effect.
     */
    public List<Launch> launches() {
        return replay.launches();
    }

    /**
     * Captures a body on the graph's stream, as {@link Stream#capture} does, in place of the present steps. Queued replays
     * are not affected, and if the body throws, nor are later ones. Where only the launches' grids and arguments differ,
     * the driver's graph is kept, which costs less than a new capture.
     *
     * @return this graph
     */
    public Graph update(Runnable body) {
        replay.capture(stream.queueOn(device()), body);
        return this;
    }

    /** Frees the graph and the buffers that it owns after queued replays, without waiting. Closing twice is harmless. */
    @Override
    public void close() {
        replay.close();
    }
}
