package dev.kiln.runtime.spi;

import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import java.util.List;
import java.util.Optional;

/**
 * A kind of device, found through {@link java.util.ServiceLoader}. It must be safe for many threads at once.
 *
 * <p>Its constructor, {@link #spiVersion}, {@link #id} and {@link #isGpu} load no native library.
 */
public interface Driver {
    /** The version of this SPI. Version 1 is the first. */
    int SPI_VERSION = 1;

    /** Returns {@link #SPI_VERSION}, which is compiled into the plug-in so that an older Kiln can refuse it by name. */
    int spiVersion();

    /** Returns the name that users write, in lower case: the {@code cuda} of {@code cuda:0}. */
    String id();

    /**
     * Returns whether the devices are GPUs, which the default device prefers. A driver that has CPUs too returns true,
     * and marks those with {@link DeviceInfo.Builder#gpu}.
     */
    boolean isGpu();

    /**
     * Returns whether the devices compete to be the default. If not, installing the driver moves no program to them: they
     * are listed and open by name, and one is the default only where there is no other device. This loads no library.
     */
    default boolean competesForDefault() {
        return true;
    }

    /** Looks for devices, creating no context. The runtime asks once, when it first needs to know. */
    Discovery discover();

    /** Returns the libraries that were looked for, for {@code kiln doctor}. The runtime lists the devices itself. */
    default List<Finding> diagnose() {
        return List.of();
    }

    /**
     * Returns a discovered device as it is under these options: one with a choice of subgroup size changes that, and
     * its target; one with a sanitizer sets its target's flag {@code sanitize}. The runtime refuses options that the result does not meet.
     */
    default DeviceInfo configure(DeviceInfo device, DeviceOptions options) {
        return device;
    }

    /**
     * Returns the format that source must be compiled to when the user names none, if machine code for the device's
     * target would not run on it. That is so for a chip which is newer than the compiler.
     */
    default Optional<Format> requiredFormat(DeviceInfo device) {
        return Optional.empty();
    }

    /**
     * Returns the only source of code for a device that runs source as it is, in place of the installed resolvers. Such a
     * device cannot run every kernel, so it opens only by name: it is not listed, and is never the default. This loads no
     * native library.
     */
    default Optional<KernelResolver> ownResolver() {
        return Optional.empty();
    }

    /** Says whether, and how well, an object of any target suits a device that {@link #configure} returned. */
    Fit rank(GpuObject object, DeviceInfo device);

    /**
     * Opens a device that {@link #configure} returned. It runs on a background thread, so it may be slow. One device may
     * be open several times at once.
     */
    DeviceContext open(DeviceInfo device);
}
