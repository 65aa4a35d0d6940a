package dev.kiln.runtime.order;

import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.lifetime.Failures;
import java.util.ArrayDeque;

/** Closed resources, each released once the work that uses it has finished. Callers are inside the device's lifetime. */
public final class DeferredReleases {
    private final ArrayDeque<Resource> waiting = new ArrayDeque<>();
    private long bytes;

    void add(Resource resource) {
        if (!releaseIfIdle(resource)) {
            synchronized (this) {
                waiting.add(resource);
                bytes += resource.bytes;
            }
        }
    }

    /** Releases the oldest resources, up to the first that is still in use. */
    public synchronized void poll() {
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
                poll();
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
