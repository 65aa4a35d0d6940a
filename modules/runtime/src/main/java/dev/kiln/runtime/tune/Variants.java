package dev.kiln.runtime.tune;

import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.launch.PackedLaunch;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Makes the kernel and the launch of one choice, which only the exported classes can do. Safe for many threads.
 *
 * @param binder gives a kernel its arguments, and compiles if they have a new shape
 */
public record Variants(Function<Settings, Kernel> loader, BiFunction<Kernel, Object[], Bound> binder) {
    /** A launch that has its arguments, and no grid yet. */
    public record Bound(Launch launch, PackedLaunch packed) {}
}
