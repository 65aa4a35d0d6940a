package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.IrAttributes;
import dev.kiln.target.portable.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites kernels so that each ballot and shuffle names the lanes that reach it by the same path, and so that barriers
 * and waiting loops survive what the {@link Hardware} cannot do. It runs before any pass that could merge or copy paths.
 */
public final class Reconvergence {
    /** The most instructions that inlining may add to a kernel. */
    private static final long MAX_GROWTH = 300_000;

    private final Editor ir;
    private final Hardware hardware;
    private final BiConsumer<LLVMValueRef, String> passes;

    /** @param passes runs passes on one function */
    public Reconvergence(Editor ir, Hardware hardware, BiConsumer<LLVMValueRef, String> passes) {
        this.ir = ir;
        this.hardware = hardware;
        this.passes = passes;
    }

    /** Returns whether a module has anything to rewrite. Most have not, and this is quick. */
    public static boolean isNeeded(LLVMModuleRef module, Hardware hardware) {
        Set<Effect> causes = causes(hardware);
        boolean needed = false;
        for (LLVMValueRef function : Ir.functions(module)) {
            if (Ir.isUsed(function)) {
                // Such IR says for itself where lanes meet, and LLVM refuses a call in it that does not.
                if (Ir.name(function).startsWith("llvm.experimental.convergence.")) {
                    return false;
                }
                needed |= causes.contains(Effect.ofCalling(function));
            }
        }
        return needed;
    }

    private static Set<Effect> causes(Hardware hardware) {
        Set<Effect> causes = EnumSet.of(Effect.BALLOT, Effect.SHUFFLE);
        if (hardware.barriersNeedEveryThread()) {
            causes.add(Effect.BARRIER);
        }
        if (hardware.lanesRunInStep()) {
            causes.add(Effect.WAIT);
            causes.add(Effect.CATCH_UP);
            causes.add(Effect.AFTER_RETURNS);
        }
        return causes;
    }

    /** Removes what front ends say for this step alone. The order of blocks means nothing once passes have run. */
    public static void removeHints(LLVMModuleRef module) {
        for (String name : List.of(
                SourceLoops.INSIDE,
                SourceLoops.HEADER,
                Operation.HINT_WAIT.basic().symbol(),
                Operation.HINT_AFTER_RETURNS.basic().symbol(),
                Effect.CATCH_UP_NAME,
                Operation.HINT_STOP.basic().symbol())) {
            LLVMValueRef hint = LLVMGetNamedFunction(module, name);
            if (hint != null) {
                for (LLVMValueRef call : Ir.calls(hint)) {
                    if (Ir.isUsed(call)) {
                        LLVMReplaceAllUsesWith(call, LLVMGetPoison(LLVMTypeOf(call)));
                    }
                    LLVMInstructionEraseFromParent(call);
                }
                if (!Ir.isUsed(hint)) {
                    LLVMDeleteFunction(hint);
                }
            }
        }
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            Attributes.removeString(function, IrAttributes.SOURCE_ORDER);
        }
    }

    /** Operations that cannot be inlined into a kernel stay as they are, and span the lanes that happen to be there. */
    public void run(List<LLVMValueRef> kernels) {
        List<LLVMValueRef> chosen = inline(kernels);
        var calls = new CallGraph();
        for (LLVMValueRef kernel : chosen) {
            if (Ir.calls(kernel).isEmpty() && hasPlainBranches(kernel)) {
                rewrite(kernel, calls);
            }
        }
        ir.verify();
    }

    /** Inlines every function in which threads meet, and returns the kernels that have something to rewrite. */
    private List<LLVMValueRef> inline(List<LLVMValueRef> kernels) {
        var calls = new CallGraph();
        Set<Effect> causes = causes(hardware);
        Set<Effect> meetings = EnumSet.copyOf(causes);
        meetings.add(Effect.BARRIER);
        List<LLVMValueRef> chosen = new ArrayList<>();
        Set<LLVMValueRef> inlined = new LinkedHashSet<>();
        for (LLVMValueRef kernel : kernels) {
            Set<LLVMValueRef> holders = calls.holders(kernel, meetings);
            if (!Collections.disjoint(calls.of(kernel).effects, causes)
                    && calls.growth(kernel, holders) <= MAX_GROWTH) {
                chosen.add(kernel);
                inlined.addAll(holders);
            }
        }
        for (LLVMValueRef function : inlined) {
            Attributes.remove(function, Attributes.FUNCTION, "noinline");
            Attributes.add(function, Attributes.FUNCTION, "alwaysinline");
            for (LLVMValueRef call : Ir.calls(function)) {
                LLVMRemoveCallSiteEnumAttribute(call, Attributes.FUNCTION, Attributes.kind("noinline"));
            }
        }
        Set<LLVMValueRef> all = new LinkedHashSet<>(chosen);
        all.addAll(inlined);
        for (LLVMValueRef function : all) {
            Attributes.remove(function, Attributes.FUNCTION, "optnone");
            if (Attributes.getString(function, IrAttributes.SOURCE_ORDER) != null) {
                SourceLoops.mark(ir, function);
            }
        }
        ir.run("always-inline");
        return chosen;
    }

    private static boolean hasPlainBranches(LLVMValueRef kernel) {
        for (LLVMBasicBlockRef block : Code.blocks(kernel)) {
            switch (LLVMGetInstructionOpcode(LLVMGetBasicBlockTerminator(block))) {
                case LLVMBr, LLVMSwitch, LLVMRet, LLVMUnreachable -> {}
                default -> {
                    return false;
                }
            }
        }
        return true;
    }

    private void rewrite(LLVMValueRef kernel, CallGraph calls) {
        Set<Effect> made = calls.of(kernel).effects;
        // On such hardware a lane that returns is not gone: it waits, with its last stores unmade, or is waited for.
        boolean allStay = (hardware.barriersNeedEveryThread() && made.contains(Effect.BARRIER))
                || (hardware.lanesRunInStep() && (made.contains(Effect.WAIT) || made.contains(Effect.CATCH_UP)));
        cutBlocks(kernel);
        passes.accept(kernel, "sroa,sccp,instsimplify");
        if (!new FlowGraph(kernel).isReducible()) {
            passes.accept(kernel, "lower-switch,fix-irreducible");
        }
        if (hardware.lanesRunInStep()
                && !hardware.barriersNeedEveryThread()
                && made.contains(Effect.AFTER_RETURNS)
                && EarlyReturns.order(ir, analyze(kernel, calls, null))) {
            cutBlocks(kernel);
            allStay = true;
        }
        LoopNest nest = analyze(kernel, calls, allStay ? joinReturns(kernel) : null);
        if (Gates.areNeeded(nest.root)) {
            passes.accept(kernel, "reg2mem");
            StackAddresses.recompute(ir, kernel);
            new Gates(ir, nest, new Votes(ir, kernel, hardware)).build();
        } else {
            var votes = new Votes(ir, kernel, hardware);
            nest.root.allBlocks().forEach(block -> votes.bind(block, ir.int64(-1)));
        }
        passes.accept(kernel, "mem2reg");
    }

    private LoopNest analyze(LLVMValueRef kernel, CallGraph calls, @Nullable LLVMBasicBlockRef end) {
        passes.accept(kernel, "break-crit-edges");
        var nest = new LoopNest(new FlowGraph(kernel), calls, hardware, end);
        Divergence.mark(kernel, nest, hardware);
        return nest;
    }

    /** Starts a block at each meeting, so that what comes before is done before any wait, and returns at each stop. */
    private void cutBlocks(LLVMValueRef kernel) {
        for (LLVMBasicBlockRef block : Code.blocks(kernel)) {
            boolean meets = false;
            for (LLVMValueRef instruction : Code.instructions(block)) {
                Effect effect = Effect.of(instruction);
                boolean alone = effect == Effect.BARRIER || (effect == Effect.CATCH_UP && hardware.lanesRunInStep());
                if (alone || (effect.isSubgroupOperation() && !meets)) {
                    LLVMBuildBr(ir.builder, ir.splitAt(instruction));
                    meets = true;
                }
                if (effect == Effect.STOP) {
                    returnAt(LLVMGetNextInstruction(instruction));
                } else if (alone || Code.calleeName(instruction).equals(SourceLoops.INSIDE)) {
                    LLVMBuildBr(ir.builder, ir.splitAt(LLVMGetNextInstruction(instruction)));
                    meets = false;
                }
            }
        }
    }

    private void returnAt(LLVMValueRef instruction) {
        if (!Code.is(instruction, LLVMRet)) {
            ir.splitAt(instruction);
            LLVMBuildRetVoid(ir.builder);
        }
    }

    private LLVMBasicBlockRef joinReturns(LLVMValueRef kernel) {
        List<LLVMValueRef> returns = Ir.instructions(kernel, LLVMRet);
        LLVMBasicBlockRef end = LLVMAppendBasicBlockInContext(ir.context, kernel, "");
        ir.takeLineOf(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(kernel)));
        for (LLVMValueRef old : returns) {
            LLVMBuildBr(ir.before(old), end);
            LLVMInstructionEraseFromParent(old);
        }
        LLVMPositionBuilderAtEnd(ir.builder, end);
        LLVMBuildRetVoid(ir.builder);
        return end;
    }
}
