package dev.kiln.runtime.order;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.lifetime.Failures;
import java.util.ArrayDeque;

/** Closed resources, each released once the work that uses it has finished. Callers are inside the device's lifetime. */
public final class DeferredReleases {
    private static final int BATCH = 32;

    private final ArrayDeque<Resource> waiting = new ArrayDeque<>();

    /** Small blocks that the driver has not been asked about. Asking puts an event between two kernels, so they share one. */
    private final ArrayDeque<Resource> batch = new ArrayDeque<>();

    private long bytes;

    void add(Resource resource) {
        if (resource.mayLinger() && !resource.isKnownIdle()) {
            synchronized (this) {
                batch.add(resource);
                if (batch.size() == BATCH) {
                    endBatch();
                }
            }
        } else if (!releaseIfIdle(resource)) {
            defer(resource);
        }
    }

    private synchronized void defer(Resource resource) {
        waiting.add(resource);
        bytes += resource.bytes;
    }

    private void endBatch() {
        while (!batch.isEmpty()) {
            defer(batch.remove());
        }
    }

    /** Releases the oldest resources, up to the first that is still in use. */
    public synchronized void poll() {
        endBatch();
        releaseOldest();
    }

    private void releaseOldest() {
        for (Resource oldest = waiting.peek(); oldest != null && releaseIfIdle(oldest); oldest = waiting.peek()) {
            waiting.remove();
            bytes -= oldest.bytes;
        }
    }

    /**
     * Waits for work until at most this many bytes await release; with -1, until nothing does. It stops early at a
     * resource whose stream is being captured.
     */
    public void shrinkTo(long limit) {
        while (true) {
            Resource oldest;
            synchronized (this) {
                if (limit < 0 || (!batch.isEmpty() && batch.getLast().isKnownIdle())) {
                    endBatch();
                }
                releaseOldest();
                oldest = waiting.peek();
                if (oldest == null || bytes <= limit || oldest.isBehindCapture()) {
                    return;
                }
            }
            oldest.awaitIdle();
        }
    }

    /** Releases what is idle, even behind a resource that is not. */
    public synchronized void sweep() {
        endBatch();
        for (int i = waiting.size(); i > 0; i--) {
            Resource resource = waiting.remove();
            if (releaseIfIdle(resource)) {
                bytes -= resource.bytes;
            } else {
                waiting.add(resource);
            }
        }
    }

    private static boolean releaseIfIdle(Resource resource) {
        try {
            if (!resource.isIdle()) {
                return false;
            }
        } catch (DeviceLostException lost) {
            // Nothing runs on a lost device, and the next wait reports it.
        }
        try {
            resource.release();
        } catch (RuntimeException e) {
            Failures.logFailedRelease(e);
        }
        return true;
    }
}
