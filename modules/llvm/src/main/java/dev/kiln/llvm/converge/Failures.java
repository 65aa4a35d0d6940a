package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.FlowGraph;
import java.util.BitSet;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;

/** Finds the paths that only a failing thread takes. */
final class Failures {
    private Failures() {}

    /** Returns the numbers of the blocks from which every path leads to a stop, or to {@code unreachable}. */
    static BitSet doomed(FlowGraph graph) {
        var doomed = new BitSet();
        for (int i = graph.size() - 1; i >= 0; i--) {
            LLVMBasicBlockRef block = graph.block(i);
            boolean leadsOnlyThere = !Code.is(LLVMGetBasicBlockTerminator(block), LLVMRet)
                    && Code.successors(block).stream().allMatch(next -> doomed.get(graph.number(next)));
            doomed.set(
                    i,
                    leadsOnlyThere || Code.instructions(block).stream().anyMatch(one -> Effect.of(one) == Effect.STOP));
        }
        return doomed;
    }
}
