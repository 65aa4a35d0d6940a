package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import java.util.function.BiConsumer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Lets the failures of an inlined function leave at once, and not join its result to test a flag. On a GPU LLVM threads
 * jumps only past a block whose values are not used beyond it, so the result goes round by way of variables.
 */
final class FailureFlags {
    private FailureFlags() {}

    static void thread(Editor ir, LLVMValueRef function, BiConsumer<LLVMValueRef, String> passes) {
        var graph = new FlowGraph(function);
        boolean any = false;
        for (int number = 0; number < graph.size(); number++) {
            LLVMValueRef branch = Code.firstAfterPhis(graph.block(number));
            int rare = CheckMerging.rareSuccessor(ir, branch);
            List<LLVMValueRef> results = Code.phis(graph.block(number));
            if (rare >= 0 && graph.loopLength(number) == 0 && results.remove(LLVMGetCondition(branch))) {
                LLVMBasicBlockRef next = LLVMGetSuccessor(branch, 1 - rare);
                if (Ir.users(LLVMBasicBlockAsValue(next)).size() == 1
                        && Code.phis(next).isEmpty()
                        && areUsedOnlyFrom(next, results, graph)) {
                    results.forEach(result -> demote(ir, result, next));
                    any = true;
                }
            }
        }
        if (any) {
            passes.accept(function, "simplifycfg,mem2reg,simplifycfg");
        }
    }

    private static boolean areUsedOnlyFrom(LLVMBasicBlockRef block, List<LLVMValueRef> values, FlowGraph graph) {
        for (LLVMValueRef value : values) {
            for (LLVMValueRef user : Ir.users(value)) {
                for (int i = 0; i < LLVMGetNumOperands(user); i++) {
                    var place = Code.is(user, LLVMPHI) ? LLVMGetIncomingBlock(user, i) : LLVMGetInstructionParent(user);
                    if (LLVMGetOperand(user, i).equals(value)
                            && !(graph.reaches(place) && graph.dominates(block, place))) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private static void demote(Editor ir, LLVMValueRef phi, LLVMBasicBlockRef next) {
        LLVMValueRef variable = ir.variable(Ir.parent(phi), LLVMTypeOf(phi));
        for (int i = 0; i < LLVMCountIncoming(phi); i++) {
            ir.before(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
            LLVMBuildStore(ir.builder, LLVMGetIncomingValue(phi, i), variable);
        }
        Ir.replace(phi, LLVMBuildLoad2(ir.before(LLVMGetFirstInstruction(next)), LLVMTypeOf(phi), variable, ""));
    }
}
