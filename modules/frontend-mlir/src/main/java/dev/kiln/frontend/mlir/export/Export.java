package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import java.util.List;
import java.util.function.BiConsumer;

/** The steps between {@code mlir-opt} and {@code mlir-translate}, all on operations of the LLVM dialect. */
public final class Export {
    private final List<Operation> sources;
    private final List<Operation> lowered;

    /** Takes the same {@code gpu.module}s, in the same order, from before and after lowering. */
    public Export(List<Operation> sources, List<Operation> lowered) {
        this.sources = sources;
        this.lowered = lowered;
    }

    /**
     * Gives each kernel the signature that its {@code gpu.func} has.
     *
     * @param warn told of each kernel whose parameters Kiln cannot describe
     */
    public void describeParameters(BiConsumer<Operation, String> warn) {
        for (int i = 0; i < sources.size(); i++) {
            Signatures.describe(sources.get(i), lowered.get(i), warn);
        }
    }

    /**
     * Returns one module with all the kernels.
     *
     * @param portable whether the target has no dialect of its own, so that NVVM's operations must all be replaced
     */
    public Operation merge(boolean portable) {
        for (int i = 0; i < sources.size(); i++) {
            SharedMemory.adapt(sources.get(i), lowered.get(i));
        }
        Operation module = ModuleMerger.merge(lowered);
        module.rewrite(FloatExchanges::repair);
        if (portable) {
            PortableCalls.replaceAll(module);
        } else {
            boolean ownShuffles = sources.stream()
                    .flatMap(source -> source.all().stream())
                    .anyMatch(operation -> operation.is("nvvm.shfl.sync") || operation.is("rocdl.ds_bpermute"));
            PortableCalls.replaceForShuffles(module, ownShuffles);
        }
        return module;
    }
}
