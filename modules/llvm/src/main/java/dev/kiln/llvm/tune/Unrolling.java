package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Gets local arrays into registers, which only constant indices can address: it inlines the functions that are given
 * one, and unrolls the loops that index one. It also unrolls the loops that ask for it.
 */
final class Unrolling {
    /** Marks a loop that asks for some copies of its body. {@link CheckMerging} joins them. */
    static final String IN_PART = "kiln.unroll.part";

    private static final String WHOLLY = "kiln.unroll.whole";
    private static final String FULL = "llvm.loop.unroll.full";

    /** The most instructions that all this may add to a function, counted before they are optimised. */
    private static final int MAX_GROWTH = 50_000;

    /** Most of what tiles add is the arithmetic of indices, which folds away. */
    private static final int MAX_GROWTH_WITH_TILES = 400_000;

    /** No GPU gives a thread more. */
    static final int MAX_REGISTERS = 256;

    /** Each pass unrolls the loops whose bounds the one before made constant. */
    private static final int MAX_PASSES = 8;

    private static final String SIMPLIFY = "sroa,sccp,early-cse,simplifycfg,sroa,instsimplify,loop-simplify";

    /**
     * The optimiser sinks arithmetic past the checks after it, which leaves all that it reads in registers at once. So
     * those of unrolled code are proved or merged first.
     */
    private static final String PROVE_CHECKS = "loop(indvars),correlated-propagation,simplifycfg";

    private final int maxGrowth;
    private final Editor ir;
    private final IrModule owner;
    private final BiConsumer<LLVMValueRef, String> passes;
    private final Map<LLVMValueRef, Long> growth = new HashMap<>();

    Unrolling(Editor ir, IrModule owner, BiConsumer<LLVMValueRef, String> passes, boolean hasTiles) {
        maxGrowth = hasTiles ? MAX_GROWTH_WITH_TILES : MAX_GROWTH;
        this.ir = ir;
        this.owner = owner;
        this.passes = passes;
    }

    /** Turns the calls of the hint into properties of their loops. */
    static void readHints(LLVMValueRef hint) {
        Map<LLVMValueRef, List<Loop>> loops = new HashMap<>();
        for (LLVMValueRef call : Ir.calls(hint)) {
            Loop loop = Loop.around(
                    LLVMGetInstructionParent(call),
                    loops.computeIfAbsent(Ir.parent(call), function -> Loop.all(new FlowGraph(function))));
            Long times = Values.constant(LLVMGetOperand(call, 0));
            if (loop != null && times != null) {
                loop.setProperties(Map.of(times == 0 ? WHOLLY : IN_PART, times.intValue()));
            }
            LLVMInstructionEraseFromParent(call);
        }
    }

    void run() {
        do {
            ir.run("always-inline,globaldce");
        } while (markCallsGivenArrays());
        // LLVM will not unroll a loop that has the only call of an internal function, and does not mind a private one.
        relink(LLVMInternalLinkage, LLVMPrivateLinkage);
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (Attributes.get(function, Attributes.FUNCTION, "cold") == null) {
                unroll(function);
                // A wide copy leaves its part of an array as a vector, and all that is done with that part too.
                passes.accept(function, "scalarizer," + PROVE_CHECKS);
                WideAccesses.protectLoads(ir, function);
                CheckMerging.run(ir, function, passes);
            }
        }
        relink(LLVMPrivateLinkage, LLVMInternalLinkage);
    }

    private void relink(int from, int to) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (LLVMGetLinkage(function) == from) {
                LLVMSetLinkage(function, to);
            }
        }
    }

    private boolean markCallsGivenArrays() {
        Set<LLVMValueRef> calls = new LinkedHashSet<>();
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef array : smallArrays(function)) {
                calls.addAll(new ArrayUses(array).calls);
            }
        }
        boolean any = false;
        int inline = Attributes.kind("alwaysinline");
        for (LLVMValueRef call : calls) {
            LLVMValueRef callee = LLVMGetCalledValue(call);
            if (Tuner.isTunable(callee)
                    && LLVMGetCallSiteEnumAttribute(call, Attributes.FUNCTION, inline) == null
                    && grow(Ir.parent(call), Code.instructions(callee).size())) {
                LLVMAddCallSiteAttribute(call, Attributes.FUNCTION, LLVMCreateEnumAttribute(ir.context, inline, 0));
                any = true;
            }
        }
        return any;
    }

    private List<LLVMValueRef> smallArrays(LLVMValueRef function) {
        List<LLVMValueRef> arrays = new ArrayList<>();
        for (LLVMValueRef array : Tuner.arraysOf(function)) {
            LLVMTypeRef type = LLVMGetAllocatedType(array);
            if (Math.max(LLVMGetArrayLength2(type), ir.sizeOf(type) / Integer.BYTES) <= MAX_REGISTERS) {
                arrays.add(array);
            }
        }
        return arrays;
    }

    /** Takes some instructions from a function's allowance, unless too few are left. */
    private boolean grow(LLVMValueRef function, long instructions) {
        long total = growth.getOrDefault(function, 0L) + instructions;
        if (total <= maxGrowth) {
            growth.put(function, total);
        }
        return total <= maxGrowth;
    }

    private void unroll(LLVMValueRef function) {
        passes.accept(function, SIMPLIFY);
        FailureFlags.thread(ir, function, passes);
        passes.accept(function, "loop-simplify");
        List<LLVMValueRef> arrays = smallArrays(function);
        if (!arrays.isEmpty() && ArrayChoices.resolve(ir, arrays, Loop.all(new FlowGraph(function)))) {
            passes.accept(function, SIMPLIFY);
        }
        for (int pass = 0; pass < MAX_PASSES && markLoops(function); pass++) {
            passes.accept(function, "loop(loop-unroll-full)," + SIMPLIFY);
        }
        // The optimiser makes the copies that a loop asks for by number, and would make any number.
        Map<Loop, Long> added = new HashMap<>();
        for (Loop loop : Loop.all(new FlowGraph(function)).reversed()) {
            int times = (int) loop.numberOf(IN_PART);
            boolean copied = growByCopies(function, loop, times, added);
            if (loop.has(WHOLLY) || (times > 0 && !copied)) {
                owner.warn("a loop is not unrolled as it asks, since its rounds are not a constant up to "
                        + TripCount.MAX + " or the code would be too large. Ask for a small number of copies");
            }
            if (copied || loop.has(FULL)) {
                loop.setProperties(copied ? Map.of(IN_PART, times, "llvm.loop.unroll.count", times) : Map.of());
            }
        }
    }

    /** Marks the loops to unroll next, the inner ones first, and returns whether there are any. */
    private boolean markLoops(LLVMValueRef function) {
        List<Loop> loops = Loop.all(new FlowGraph(function));
        Set<Loop> wanted = new HashSet<>();
        for (LLVMValueRef array : smallArrays(function)) {
            wanted.addAll(Objects.requireNonNullElse(new ArrayUses(array).loopsToUnroll(loops, Set.of()), Set.of()));
        }
        boolean any = false;
        Map<Loop, Long> added = new HashMap<>();
        for (Loop loop : loops.reversed()) {
            boolean asks = loop.has(WHOLLY);
            int rounds = asks || (wanted.contains(loop) && !loop.has(IN_PART)) ? TripCount.of(ir, loop) : 0;
            if (growByCopies(function, loop, rounds, added)) {
                loop.setProperties(asks ? Map.of(FULL, 0, WHOLLY, 0) : Map.of(FULL, 0));
                any = true;
            }
        }
        return any;
    }

    /**
     * Returns whether there are copies of a loop to make, and room for them.
     *
     * @param added the instructions that each loop within it has gained, to which it adds its own
     */
    private boolean growByCopies(LLVMValueRef function, Loop loop, int copies, Map<Loop, Long> added) {
        long within = 0;
        for (Loop inner : loop.inner) {
            within += added.getOrDefault(inner, 0L);
        }
        long more = copies > 0 ? (copies - 1) * (size(loop) + within) : 0;
        boolean grows = copies > 0 && grow(function, more);
        added.put(loop, grows ? within + more : within);
        return grows;
    }

    private static long size(Loop loop) {
        long size = 0;
        for (LLVMBasicBlockRef block : loop.blocks()) {
            size += Code.instructions(block).size();
        }
        return size;
    }
}
