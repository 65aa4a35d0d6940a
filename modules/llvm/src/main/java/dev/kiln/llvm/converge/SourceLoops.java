package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Keeps, through inlining, which blocks the source has inside a loop though they never lead to another round. In {@code
 * if (found) { ballot(); break; }} the ballot belongs to its round, but the control flow alone puts it after the loop.
 */
final class SourceLoops {

    /** Starts a loop's header, and gives the value that {@link #INSIDE} takes. */
    static final String HEADER = "kiln.hint.loop";

    /** Ends a block that is inside the loop. */
    static final String INSIDE = "kiln.hint.inside";

    private SourceLoops() {}

    /** Takes a loop to run from its header to the last block that branches there, even if that one is unreachable. */
    static void mark(Editor ir, LLVMValueRef function) {
        List<LLVMBasicBlockRef> blocks = Code.blocks(function);
        Map<LLVMBasicBlockRef, Integer> lastBranchTo = new HashMap<>();
        for (int i = 0; i < blocks.size(); i++) {
            for (LLVMBasicBlockRef successor : Code.successors(blocks.get(i))) {
                lastBranchTo.put(successor, i);
            }
        }
        var graph = new FlowGraph(function);
        for (int start = 0; start < blocks.size(); start++) {
            LLVMBasicBlockRef header = blocks.get(start);
            int end = lastBranchTo.getOrDefault(header, start);
            if (end > start && graph.reaches(header) && graph.loopLength(graph.number(header)) > 0) {
                mark(ir, graph, header, blocks.subList(start, end + 1));
            }
        }
    }

    private static void mark(Editor ir, FlowGraph graph, LLVMBasicBlockRef header, List<LLVMBasicBlockRef> range) {
        int after = graph.number(header) + graph.loopLength(graph.number(header));
        LLVMValueRef loop = null;
        for (LLVMBasicBlockRef block : range) {
            if (graph.reaches(block) && graph.number(block) >= after && graph.dominates(header, block)) {
                if (loop == null) {
                    ir.before(Code.firstAfterPhis(header));
                    loop = ir.call(HEADER, ir.i32);
                }
                ir.before(LLVMGetBasicBlockTerminator(block));
                ir.call(INSIDE, ir.nothing, loop);
            }
        }
    }

    /** Returns the marks of the blocks inside the loop that a block heads, with no mark of the header itself. */
    static List<LLVMValueRef> inside(LLVMBasicBlockRef header) {
        LLVMValueRef first = Code.firstAfterPhis(header);
        return Code.calleeName(first).equals(HEADER) ? Ir.users(first) : List.of();
    }
}
