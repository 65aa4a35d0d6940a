package dev.kiln.runtime.order;

import dev.kiln.runtime.spi.DeviceContext;

/**
 * A wrapped handle that means another stream on each thread. Any thread may later need to wait for its work, so that
 * runs on a stream of Kiln's own, forked from the caller's stream and joined to it again.
 */
final class PerThreadStream {
    final long handle;
    private final DeviceContext context;
    private final long own;
    private final long event;

    PerThreadStream(DeviceContext context, long handle, long own) {
        this.context = context;
        this.handle = handle;
        this.own = own;
        event = context.createEvent(false);
    }

    /** Makes Kiln's stream wait for the calling thread's. */
    void fork() {
        order(handle, own);
    }

    /** Makes the calling thread's stream wait for Kiln's. */
    void join() {
        order(own, handle);
    }

    private synchronized void order(long first, long second) {
        context.recordEvent(event, first);
        context.waitEvent(second, event);
    }

    void destroy() {
        context.destroyEvent(event);
    }
}
