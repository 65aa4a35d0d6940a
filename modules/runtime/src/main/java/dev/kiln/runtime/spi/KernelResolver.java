package dev.kiln.runtime.spi;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.util.Optional;

/**
 * A source of code for a device, found through {@link java.util.ServiceLoader}: a compiler, or a store of prebuilt
 * binaries. It must be safe for many threads at once, and its constructor loads no native library.
 */
public interface KernelResolver {
    /** The priority of a resolver that compiles. */
    int COMPILING = 0;
    /** The priority of a resolver that finds code which was compiled earlier. */
    int PREBUILT = 100;

    /** Returns the place in the order of asking: the highest is first. */
    default int priority() {
        return COMPILING;
    }

    /**
     * Returns the resolver to use for devices that were {@linkplain dev.kiln.runtime.Devices#load(ClassLoader) found}
     * through a class loader. One that compiles takes its targets and front ends from there.
     */
    default KernelResolver withPlugins(ClassLoader loader) {
        return this;
    }

    /**
     * Hears that a device is being opened, so that slow loading can start in the background meanwhile. It returns at
     * once. No kernel is known yet, and all of them may be cached.
     */
    default void warmUp(TargetAttribute target) {}

    /**
     * Returns code for the module, or nothing to let the next resolver try. The device picks the object to load; if
     * none suits it and the priority is above {@link #COMPILING}, the next resolver is tried too.
     *
     * @param target the device's target, with any keys and flags that the user added
     * @throws dev.kiln.target.KilnException if the module is this resolver's to serve and is at fault
     */
    Optional<GpuBinary> resolve(KernelModule module, TargetAttribute target, CompileOptions options);
}
