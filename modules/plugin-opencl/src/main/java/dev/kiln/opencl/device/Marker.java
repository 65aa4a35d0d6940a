package dev.kiln.opencl.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongConsumer;

/** An event that can be recorded again. Each record is a new event of OpenCL's. Safe for many threads at once. */
final class Marker {
    private static final int STATUS = 0x11d3;
    private static final int END_TIME = 0x1283;

    private final Api api;
    private long event;

    Marker(Api api) {
        this.api = api;
    }

    void record(long queue) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment fresh = arena.allocate(JAVA_LONG);
            api.run(Call.clEnqueueMarkerWithWaitList, queue, 0, 0, fresh.address());
            replace(fresh.get(JAVA_LONG, 0));
        }
        api.run(Call.clFlush, queue);
    }

    synchronized void replace(long next) {
        if (event != 0) {
            api.run(Call.clReleaseEvent, event);
        }
        event = next;
    }

    void holdBack(long queue) {
        withLastRecord(list -> api.run(Call.clEnqueueBarrierWithWaitList, queue, 1, list, 0));
    }

    void await() {
        withLastRecord(list -> api.run(Call.clWaitForEvents, 1, list));
    }

    /** Passes the address of a list of one event, which a new record meanwhile does not release. */
    private void withLastRecord(LongConsumer action) {
        long last;
        synchronized (this) {
            last = event;
            if (last == 0) {
                return;
            }
            api.run(Call.clRetainEvent, last);
        }
        try (Arena arena = Arena.ofConfined()) {
            action.accept(arena.allocateFrom(JAVA_LONG, last).address());
        } finally {
            api.run(Call.clReleaseEvent, last);
        }
    }

    synchronized boolean isDone() {
        int status = event == 0 ? 0 : (int) api.number(Call.clGetEventInfo, event, STATUS);
        Api.check(Call.clGetEventInfo, Math.min(status, 0), ", which is how earlier work ended");
        return status == 0;
    }

    synchronized long nanos() {
        return api.number(Call.clGetEventProfilingInfo, event, END_TIME);
    }
}
