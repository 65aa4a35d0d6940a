package dev.kiln.runtime.trace;

import dev.kiln.runtime.DeviceInfo;

/** The time for which a thread blocks on a device. Callers make one only if {@link Tracing#isOn}. */
public final class WaitTrace {
    private final Events.Wait event = new Events.Wait();

    public WaitTrace(DeviceInfo device, String waitedFor) {
        event.device = device.id();
        event.waitedFor = waitedFor;
        event.begin();
    }

    public void end() {
        event.commit();
    }
}
