package dev.kiln.target;

import java.util.Locale;

/** A point in a compile at which a {@link StageListener} can see the code, as with MLIR's four callbacks. */
public enum Stage {
    /** The LLVM IR as parsed, with the target's triple and layout. */
    INPUT,
    /** The IR after lowering and linking. */
    LINKED,
    /** The IR after optimisation. */
    OPTIMIZED,
    /** The target's assembly. The offload format has none. */
    ISA;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
