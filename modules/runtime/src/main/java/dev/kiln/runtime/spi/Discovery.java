package dev.kiln.runtime.spi;

import dev.kiln.runtime.DeviceInfo;
import java.util.List;

/** What a driver found: devices, or why there are none. Immutable. */
public final class Discovery {
    private final List<DeviceInfo> devices;
    private final String reason;
    private final boolean unusable;

    private Discovery(List<DeviceInfo> devices, String reason, boolean unusable) {
        this.devices = devices;
        this.reason = reason;
        this.unusable = unusable;
    }

    /** Reports devices, in the order of their indices. */
    public static Discovery of(List<DeviceInfo> devices) {
        return new Discovery(List.copyOf(devices), devices.isEmpty() ? "the driver reports no device" : "", false);
    }

    /** Reports that the machine has no such device. The default device moves on to the next driver. */
    public static Discovery absent(String reason) {
        return new Discovery(List.of(), reason, false);
    }

    /** Reports hardware that cannot be used, with the remedy. The default device fails rather than take the CPU. */
    public static Discovery unusable(String reason) {
        return new Discovery(List.of(), reason, true);
    }

    /** Returns the usable devices. */
    public List<DeviceInfo> devices() {
        return devices;
    }

    /** Returns why there are no devices, or "" if there are some. */
    public String reason() {
        return reason;
    }

    /** Returns whether hardware is present but cannot be used. */
    public boolean isUnusable() {
        return unusable;
    }
}
