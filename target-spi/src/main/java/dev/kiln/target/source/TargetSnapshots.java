package dev.kiln.target.source;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Target;

/** A front end some of whose snapshots cannot be finished until the target is known. */
public interface TargetSnapshots {
    /** Returns a snapshot as one target needs it, which most often is as it was. */
    KernelModule finish(KernelModule snapshot, Target target, TargetAttribute attribute, CompileOptions options);
}
