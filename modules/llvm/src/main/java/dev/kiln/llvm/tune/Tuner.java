package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Runs the steps of this package on a module that has {@link IrAttributes#TUNABLE} functions. Each first looks for
 * something to do, so that a plain kernel pays next to nothing.
 */
public final class Tuner {
    private final IrModule owner;
    private final LLVMModuleRef module;
    private final MachineSpec machine;
    private final BiConsumer<LLVMValueRef, String> passes;

    /** A CPU has no cliff in its stack, and vectorises across threads. */
    private final boolean forGpu;

    private boolean tunable;
    private boolean unrolls;
    private boolean hasTiles;
    private boolean knowsBlocks;

    /** Takes a module whose functions have not been inlined yet, and a way to run passes on one of them. */
    public Tuner(IrModule owner, MachineSpec machine, BiConsumer<LLVMValueRef, String> passes) {
        this.owner = owner;
        this.machine = machine;
        this.passes = passes;
        module = Ir.module(owner.nativeHandle());
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (isTunable(function)) {
                tunable = true;
                hasTiles |= IrAttributes.TILES.equals(Attributes.getString(function, IrAttributes.TUNABLE));
                unrolls |= !arraysOf(function).isEmpty();
            }
        }
        forGpu = tunable && machine.kernelConvention() != LLVMCCallConv && owner.optLevel() > 0;
    }

    static boolean isTunable(LLVMValueRef function) {
        return Attributes.getString(function, IrAttributes.TUNABLE) != null;
    }

    /** Returns the arrays on a function's stack. */
    static List<LLVMValueRef> arraysOf(LLVMValueRef function) {
        List<LLVMValueRef> arrays = new ArrayList<>();
        for (LLVMValueRef slot : Code.stackSlots(function)) {
            if (LLVMGetTypeKind(LLVMGetAllocatedType(slot)) == LLVMArrayTypeKind) {
                arrays.add(slot);
            }
        }
        return arrays;
    }

    /** Runs while the portable operations are still calls. */
    public void beforeLowering() {
        for (KernelSignature kernel : owner.kernels()) {
            if (tunable && kernel.properties().containsKey(KernelSignature.REQUIRED_BLOCK)) {
                try (var ir = new Editor(owner)) {
                    KnownBlocks.apply(ir, owner.kernels());
                }
                knowsBlocks = true;
                break;
            }
        }
        LLVMValueRef hint =
                LLVMGetNamedFunction(module, Operation.HINT_UNROLL.basic().symbol());
        if (forGpu && hint != null) {
            Unrolling.readHints(hint);
            unrolls = true;
        }
    }

    public void beforeOptimizing() {
        if (forGpu && unrolls) {
            try (var ir = new Editor(owner)) {
                new Unrolling(ir, owner, passes, hasTiles).run();
            }
        }
    }

    /** Takes the target's definitions of portable operations, which may have a dot product. */
    public void afterOptimizing(String definitions) {
        if (!forGpu) {
            return;
        }
        boolean aligns = machine.has(MachineSpec.Trait.ALIGNED_VECTORS);
        boolean hasDot = definitions.contains("@" + Operation.DOT4.basic().symbol() + "(");
        boolean callsDot = false;
        try (var ir = new Editor(owner)) {
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                if (knowsBlocks) {
                    // The optimiser unrolls some loops after its last look at ranges.
                    passes.accept(function, "correlated-propagation,simplifycfg");
                }
                if (LLVMCountBasicBlocks(function) > 2 * CheckMerging.MIN_TESTS) {
                    FailureFlags.thread(ir, function, passes);
                    CheckMerging.run(ir, function, passes);
                }
                if (aligns) {
                    WideAccesses.joinNeighbours(ir, function);
                }
                callsDot |= hasDot && ByteDots.run(ir, function);
            }
            if (callsDot) {
                owner.linkDefinitions(definitions);
                ir.run("always-inline,globaldce,function(adce)");
            }
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                if (aligns && WideAccesses.align(ir, function)) {
                    passes.accept(function, "mem2reg,adce");
                }
            }
        }
    }
}
