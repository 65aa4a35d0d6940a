package dev.kiln.runtime.order;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The work that one thread gives a stream while a graph is recorded. The driver sees none of it, so the stream goes on
 * running what other threads give it. For that thread alone.
 */
public final class Capture {
    private final WorkQueue queue;
    private final GraphMemory memory;
    private final @Nullable Capture outer;
    private final List<Step> steps = new ArrayList<>();

    private Capture(WorkQueue queue, GraphMemory memory, @Nullable Capture outer) {
        this.queue = queue;
        this.memory = memory;
        this.outer = outer;
    }

    /** Runs a body, and returns the steps that it gave the queue. The memory adopts what it both made and closed. */
    public static List<Step> record(WorkQueue queue, GraphMemory memory, Runnable body) {
        queue.checkOpen();
        var capture = new Capture(queue, memory, queue.siblings.capture());
        queue.siblings.exchangeCapture(capture);
        try {
            body.run();
        } finally {
            queue.siblings.exchangeCapture(capture.outer);
        }
        return capture.steps;
    }

    /** Records a step that the thread gave a queue, which must be the captured one. */
    public void add(WorkQueue on, Step step) {
        on.checkOpen();
        if (on != queue) {
            throw new IllegalStateException("cannot capture " + step + ", which goes to "
                    + (on == queue.siblings.defaultQueue() ? "the default" : "another")
                    + " stream. Pass the stream that is being captured; a pipeline takes it with on(stream)");
        }
        steps.add(step);
    }

    /** Keeps the memory of a graph whose steps are being copied, even once that graph is closed. */
    public void share(GraphMemory other) {
        memory.share(other);
    }

    /** Returns whether a resource that is being closed was made in this capture or an outer one, whose graph keeps it. */
    boolean adopt(Resource resource) {
        return resource.id > memory.id ? memory.adopt(resource) : outer != null && outer.adopt(resource);
    }
}
