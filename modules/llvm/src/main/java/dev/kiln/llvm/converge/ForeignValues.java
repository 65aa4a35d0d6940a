package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * The values and branches of a module that another thread of the launch may have had a hand in, and which may therefore
 * be anything once that thread has failed. A pointer to memory that threads write counts, and so does all read through it.
 */
final class ForeignValues {
    /** A function's blocks, with what is asked of them again and again. */
    static final class Flow {
        final FlowGraph graph;
        private final BitSet doomed;
        private final int[] entries;
        private final int[] latches;

        private Flow(LLVMValueRef function) {
            graph = new FlowGraph(function);
            doomed = Failures.doomed(graph);
            entries = new int[graph.size()];
            latches = new int[graph.size()];
            for (int i = 0; i < graph.size(); i++) {
                for (int next : choices(i)) {
                    (next > i ? entries : latches)[next]++;
                }
            }
        }

        /** Returns where a block may lead a thread that does not fail. */
        List<Integer> choices(int block) {
            List<Integer> choices = new ArrayList<>();
            for (LLVMBasicBlockRef successor : Code.successors(graph.block(block))) {
                if (!doomed.get(graph.number(successor))) {
                    choices.add(graph.number(successor));
                }
            }
            return choices;
        }

        boolean exits(int block, int header) {
            return choices(block).stream().anyMatch(next -> next < header || next >= header + graph.loopLength(header));
        }
    }

    private final Set<LLVMValueRef> foreign = new HashSet<>();
    private final Deque<LLVMValueRef> pending = new ArrayDeque<>();
    private final Map<LLVMValueRef, Flow> flows = new HashMap<>();

    ForeignValues(LLVMModuleRef module, List<LLVMValueRef> kernels) {
        for (LLVMValueRef kernel : kernels) {
            for (int i = 0; i < LLVMCountParams(kernel); i++) {
                boolean pointer = LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(kernel, i))) == LLVMPointerTypeKind;
                if (pointer && Attributes.get(kernel, i + 1, "readonly") == null) {
                    add(LLVMGetParam(kernel, i));
                }
            }
        }
        Ir.globals(module).stream()
                .filter(global -> LLVMIsGlobalConstant(global) == 0)
                .forEach(this::add);
        // What is stored in a local array is not followed, so anything may be there.
        Ir.instructions(module).stream()
                .filter(one -> Code.is(one, LLVMAlloca) || Effect.of(one).isSubgroupOperation())
                .forEach(this::add);
        while (!pending.isEmpty()) {
            spread(pending.pop());
        }
    }

    boolean contains(LLVMValueRef value) {
        return foreign.contains(value);
    }

    Flow flowOf(LLVMValueRef function) {
        return flows.computeIfAbsent(function, Flow::new);
    }

    private void add(LLVMValueRef value) {
        if (foreign.add(value)) {
            pending.push(value);
        }
    }

    private void spread(LLVMValueRef value) {
        if (Code.is(value, LLVMRet)) {
            Ir.calls(Ir.parent(value)).forEach(this::add);
        } else if (Code.is(value, LLVMBr) || Code.is(value, LLVMSwitch)) {
            spreadControl(LLVMGetInstructionParent(value));
        }
        for (LLVMValueRef user : Ir.users(value)) {
            LLVMValueRef callee = Code.callee(user);
            if (callee == null || !Ir.isDefined(callee)) {
                add(user);
                continue;
            }
            for (int i = 0; i < Math.min(LLVMGetNumArgOperands(user), LLVMCountParams(callee)); i++) {
                if (LLVMGetOperand(user, i).equals(value)) {
                    add(LLVMGetParam(callee, i));
                }
            }
        }
    }

    /** A foreign branch chooses the values of the joins that it lies before, and of the loops whose rounds it decides. */
    private void spreadControl(LLVMBasicBlockRef branching) {
        Flow flow = flowOf(LLVMGetBasicBlockParent(branching));
        FlowGraph graph = flow.graph;
        if (!graph.reaches(branching) || flow.choices(graph.number(branching)).size() < 2) {
            return;
        }
        int branch = graph.number(branching);
        for (int i = 1; i < graph.size(); i++) {
            boolean chosen = i > branch
                    ? flow.entries[i] > 1 && graph.dominator(i) <= branch
                    : branch < i + graph.loopLength(i) && (flow.latches[i] > 1 || flow.exits(branch, i));
            if (chosen) {
                Code.phis(graph.block(i)).forEach(this::add);
            }
        }
    }
}
