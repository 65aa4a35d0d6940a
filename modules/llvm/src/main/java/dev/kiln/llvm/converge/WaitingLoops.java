package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.converge.ForeignValues.Flow;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * A front end marks every loop of a cooperative kernel as one that may wait, and has it poll the fault record. Both
 * are costly, so this takes them off the loops that end whatever other threads do.
 */
public final class WaitingLoops {
    private static final String WAIT = Operation.HINT_WAIT.basic().symbol();
    private static final String POLL = Operation.HINT_POLL.basic().symbol();

    private final Editor ir;
    private final ForeignValues foreign;
    private final CallGraph calls = new CallGraph();

    private WaitingLoops(Editor ir, List<LLVMValueRef> kernels) {
        this.ir = ir;
        foreign = new ForeignValues(ir.module, kernels);
    }

    public static boolean areMarked(LLVMModuleRef module) {
        return LLVMGetNamedFunction(module, WAIT) != null;
    }

    public static void prune(Editor ir, List<LLVMValueRef> kernels) {
        var loops = new WaitingLoops(ir, kernels);
        Ir.calls(LLVMGetNamedFunction(ir.module, WAIT)).forEach(loops::judge);
    }

    private void judge(LLVMValueRef mark) {
        LLVMBasicBlockRef block = LLVMGetInstructionParent(mark);
        Flow flow = foreign.flowOf(Ir.parent(mark));
        FlowGraph graph = flow.graph;
        int header = graph.reaches(block) ? headerAround(graph, graph.number(block)) : -1;
        boolean ends = true;
        if (header >= 0) {
            Set<Effect> effects = EnumSet.noneOf(Effect.class);
            blocks(graph, header)
                    .forEach(i ->
                            Code.instructions(graph.block(i)).forEach(one -> effects.addAll(calls.effectsOf(one))));
            List<Integer> exits = blocks(graph, header)
                    .filter(i -> flow.exits(i, header))
                    .boxed()
                    .toList();
            ends = !exits.isEmpty()
                    && exits.stream().noneMatch(i -> foreign.contains(LLVMGetBasicBlockTerminator(graph.block(i))));
            // A loop with a fence may be reading a buffer that the kernel also has under a name that it writes.
            if (effects.contains(Effect.FENCE)
                    || (!ends
                            && effects.stream()
                                    .anyMatch(effect -> effect.mayBlock() || effect == Effect.ATOMIC_READ))) {
                return;
            }
            ends = ends || exits.stream().anyMatch(exit -> counts(graph, header, exit));
        }
        LLVMValueRef poll = LLVMGetNextInstruction(mark);
        LLVMInstructionEraseFromParent(mark);
        if (!Code.calleeName(poll).equals(POLL)) {
            return;
        }
        if (ends) {
            Ir.replace(poll, LLVMConstNull(LLVMTypeOf(poll)));
        } else {
            // It hears from no thread while it runs, so only a failure before it can keep it from ending.
            ir.before(LLVMGetBasicBlockTerminator(graph.block(graph.dominator(header))));
            ir.call(Effect.CATCH_UP_NAME, ir.nothing);
        }
    }

    /** Returns the header of the innermost loop that holds a block, or -1. Some compilers put a loop's test at its end. */
    private static int headerAround(FlowGraph graph, int block) {
        int header = block;
        while (header >= 0 && block >= header + graph.loopLength(header)) {
            header--;
        }
        return header;
    }

    private static IntStream blocks(FlowGraph graph, int header) {
        return IntStream.range(header, header + graph.loopLength(header));
    }

    /** Returns whether every round compares a counter with a limit, and leaves by this exit once it is reached. */
    private boolean counts(FlowGraph graph, int header, int exit) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph.block(exit));
        if (!Code.is(branch, LLVMBr)
                || LLVMIsConditional(branch) == 0
                || !Code.is(LLVMGetCondition(branch), LLVMICmp)) {
            return false;
        }
        LLVMValueRef test = LLVMGetCondition(branch);
        LLVMValueRef limit = LLVMGetOperand(test, 1);
        LLVMValueRef counter = stepped(LLVMGetOperand(test, 0));
        counter = counter != null ? counter : LLVMGetOperand(test, 0);
        // A foreign limit may be 2^31 rounds away: a long run, and an endless one for a loop with another in it.
        boolean near = !foreign.contains(limit)
                || (!isInside(limit, graph, header)
                        && blocks(graph, header).allMatch(i -> i == header || graph.loopLength(i) == 0));
        if (!near
                || List.of(LLVMIntEQ, LLVMIntNE).contains(LLVMGetICmpPredicate(test))
                || !Code.phis(graph.block(header)).contains(counter)) {
            return false;
        }
        for (int i = 0; i < LLVMCountIncoming(counter); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(counter, i);
            if (graph.reaches(from)
                    && graph.number(from) >= header
                    && !(counter.equals(stepped(LLVMGetIncomingValue(counter, i)))
                            && graph.dominates(graph.block(exit), from))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the variable that a value is one step on from, by adding, subtracting or dividing with a thread's own value. */
    private @Nullable LLVMValueRef stepped(LLVMValueRef value) {
        return switch (LLVMGetInstructionOpcode(value)) {
            case LLVMAdd, LLVMSub, LLVMSDiv, LLVMAShr, LLVMLShr ->
                foreign.contains(LLVMGetOperand(value, 1)) ? null : LLVMGetOperand(value, 0);
            default -> null;
        };
    }

    private static boolean isInside(LLVMValueRef value, FlowGraph graph, int header) {
        return LLVMIsAInstruction(value) != null && graph.number(LLVMGetInstructionParent(value)) >= header;
    }
}
