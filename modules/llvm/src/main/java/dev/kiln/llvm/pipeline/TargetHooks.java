package dev.kiln.llvm.pipeline;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.Target;

/** The protected methods of an {@code LlvmTarget}, which the pipeline cannot call from its own package. */
public interface TargetHooks {
    Target target();

    /** Returns a compile's module as the hooks see it. */
    IrModule view(Compilation compilation);

    MachineSpec machine(TargetAttribute attribute);

    String portableDefinitions(TargetAttribute attribute);

    void instrument(IrModule module);

    void lower(IrModule module);

    void linkLibraries(IrModule module);

    void beforeOptimizing(IrModule module);

    String passes(IrModule module);

    boolean provides(String symbol);

    Serialized emit(IrModule module);
}
