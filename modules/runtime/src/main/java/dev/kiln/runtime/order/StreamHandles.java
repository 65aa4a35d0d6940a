package dev.kiln.runtime.order;

import dev.kiln.runtime.lifetime.DeviceState;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Creates and destroys a device's native streams. A driver may read an event's stream whenever it reads the event, so a
 * closed stream is destroyed only after its last event. Users need not close events, so that may take long, and
 * meanwhile the handle is reused for the next new stream.
 */
final class StreamHandles {
    private final DeviceState device;
    private final Map<Long, Integer> events = new HashMap<>();
    private final SequencedSet<Long> spare = new LinkedHashSet<>();

    StreamHandles(DeviceState device) {
        this.device = device;
    }

    long take() {
        synchronized (this) {
            if (!spare.isEmpty()) {
                return spare.removeLast();
            }
        }
        return device.context().createStream();
    }

    /** Takes back a stream that is idle. */
    void give(long stream) {
        synchronized (this) {
            if (events.containsKey(stream)) {
                spare.add(stream);
                return;
            }
        }
        device.context().destroyStream(stream);
    }

    synchronized void addEvent(long stream) {
        events.put(stream, events.getOrDefault(stream, 0) + 1);
    }

    void removeEvent(long stream) {
        synchronized (this) {
            int left = events.getOrDefault(stream, 0) - 1;
            if (left > 0) {
                events.put(stream, left);
                return;
            }
            events.remove(stream);
            if (!spare.remove(stream)) {
                return;
            }
        }
        device.context().destroyStream(stream);
    }
}
