package dev.kiln.runtime.nativecall;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.target.TargetAttribute;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Asks a driver about one device, which needs no context. Safe for many threads at once. */
public final class DeviceQuery {
    private static final int NAME_BYTES = 256;

    private final Calls calls;
    private final int index;
    private final int handle;

    /** Finds the device with this index. */
    public DeviceQuery(Calls calls, int index) {
        this.calls = calls;
        this.index = index;
        handle = (int) calls.get(Call.DEVICE_GET, index);
    }

    /** Returns the driver's handle for the device. */
    public int handle() {
        return handle;
    }

    /** Returns an attribute, by the vendor's number for it. */
    public int attribute(int number) {
        return (int) calls.get(Call.DEVICE_ATTRIBUTE, number, handle);
    }

    /** Starts the device's description. Each vendor's own scan has blocks wait for those that started earlier. */
    public DeviceInfo.Builder describe(String driver, TargetAttribute target) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES + 1);
            calls.run(Call.DEVICE_NAME, name.address(), NAME_BYTES, handle);
            return DeviceInfo.builder(driver, index, name.getString(0), target)
                    .totalMemory(calls.get(Call.DEVICE_MEMORY, handle))
                    .blocksMayWait(true);
        }
    }
}
