package dev.kiln.runtime;

import java.util.ArrayDeque;

/** Closed resources, each released once the work that uses it has finished. Callers are inside the device's lifetime. */
final class Retired {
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
    synchronized void poll() {
        for (Resource oldest = waiting.peek(); oldest != null && releaseIfIdle(oldest); oldest = waiting.peek()) {
            waiting.remove();
            bytes -= oldest.bytes;
        }
    }

    /** Waits for work until no more than this many bytes are held back; with -1, until nothing is. A capture ends the wait. */
    void shrinkTo(long limit) {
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
    synchronized void sweep() {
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
            OpenDevice.releaseFailed(e);
        }
        return true;
    }
}
