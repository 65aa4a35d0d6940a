package dev.kiln.runtime.specialize;

import dev.kiln.runtime.code.Entrypoint;
import dev.kiln.runtime.code.ModuleCache;
import org.jspecify.annotations.Nullable;

/** Loaded code, with the arguments that a kernel holds for it. Immutable. */
public final class Copy {
    public final Entrypoint entry;

    /** They go before those of a launch. */
    public final Object[] held;

    /** Holding it keeps the module loaded. Null if the user owns the module. */
    public final ModuleCache.@Nullable Lease lease;

    public Copy(Entrypoint entry, Object[] held, ModuleCache.@Nullable Lease lease) {
        this.entry = entry;
        this.held = held;
        this.lease = lease;
    }
}
