package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.Operation;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Where lanes run in step, those on their way to a return are run last. In {@code if (t >= n) { pad[t] = 0; return; }
 * barrier();} the store would then come after the barrier.
 */
final class EarlyReturns {
    private EarlyReturns() {}

    /** Has the lanes that go on to a barrier let such others catch up first. Returns whether there are any. */
    static boolean order(Editor ir, LoopNest nest) {
        FlowGraph graph = nest.graph;
        var barriers = new BitSet();
        var stores = new BitSet();
        for (int i = 0; i < graph.size(); i++) {
            List<LLVMValueRef> code = Code.instructions(graph.block(i));
            barriers.set(i, code.stream().anyMatch(one -> Effect.of(one) == Effect.AFTER_RETURNS));
            stores.set(i, code.stream().anyMatch(EarlyReturns::mayWrite));
        }
        stores.andNot(Failures.doomed(graph));
        BitSet stays = graph.reaching(barriers);
        BitSet leaves = graph.reaching(stores);
        leaves.andNot(stays);

        Set<Integer> places = new LinkedHashSet<>();
        for (int i = stays.nextSetBit(0); i >= 0; i = stays.nextSetBit(i + 1)) {
            List<Integer> next =
                    Code.successors(graph.block(i)).stream().map(graph::number).toList();
            Node node = nest.nodeOf(graph.block(i));
            if (next.stream().anyMatch(leaves::get) && node != null && (node.splits || isApart(node))) {
                next.stream().filter(stays::get).forEach(places::add);
            }
        }
        for (int place : places) {
            ir.before(Code.firstAfterPhis(graph.block(place)));
            ir.call(Effect.CATCH_UP_NAME, ir.nothing);
        }
        return !places.isEmpty();
    }

    private static boolean isApart(Node node) {
        return node.apart || (node.parent != null && isApart(node.parent));
    }

    private static boolean mayWrite(LLVMValueRef instruction) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMStore, LLVMAtomicRMW, LLVMAtomicCmpXchg -> true;
            case LLVMCall -> {
                LLVMValueRef callee = Code.callee(instruction);
                yield callee == null
                        || (LLVMGetIntrinsicID(callee) == 0 && !Ir.name(callee).startsWith(Operation.PREFIX));
            }
            default -> false;
        };
    }
}
