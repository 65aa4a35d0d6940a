package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/**
 * The points at which a thread of a kernel pauses and lets the others run. Point {@code i} is state {@code i + 1}, and a
 * subgroup always resumes the lowest state that any of its threads is in. So the numbering is the schedule:
 *
 * <ol>
 *   <li>Yields, which need no other thread. One sweep resumes all of them, so no spinning thread starves another.
 *   <li>Meetings, which are the subgroup operations, in the order of the code. So lanes that diverged reconverge at the
 *       first meeting that their paths share. A loop with a meeting gets another at its head, numbered as if at its end,
 *       so that no lane starts the next round while another is still in this one.
 *   <li>Barriers, which therefore open only when nothing else can run.
 * </ol>
 */
final class SuspendPoints {
    /** The instructions before which a thread pauses. */
    final List<LLVMValueRef> points = new ArrayList<>();
    /** The lowest state that is a meeting or a barrier. */
    final int firstWait;
    /** The lowest state that is a barrier. */
    final int firstBarrier;
    /** Whether lanes exchange values at the points before the barriers. */
    final boolean meets;
    /** Whether there are points, and a thread comes to one only as it fails. */
    final boolean onlyFailures;

    private final List<LLVMValueRef> barriers = new ArrayList<>();

    private record OpenLoop(int head, int end, int pointsBefore) {}

    SuspendPoints(Editor ir, ThreadBody body) {
        var graph = new FlowGraph(body.function);
        Lockstep.keepVolatileOrder(ir, graph);
        findWaits(ir, graph);
        int meetings = points.size();
        meets = meetings > 0;
        if (!meets && barriers.isEmpty() && !graph.hasLoops()) {
            onlyFailures = findFailures(graph) && !points.isEmpty();
        } else {
            onlyFailures = false;
            points.addAll(0, SpinLoops.addPauses(ir, body, graph));
        }
        firstBarrier = points.size() + 1;
        firstWait = firstBarrier - meetings;
        points.addAll(barriers);
    }

    static boolean isWait(String callee) {
        return callee.equals(Builtins.BARRIER) || callee.equals(Builtins.MEET);
    }

    private void findWaits(Editor ir, FlowGraph graph) {
        Deque<OpenLoop> loops = new ArrayDeque<>();
        for (int block = 0; block < graph.size(); block++) {
            if (graph.loopLength(block) > 0) {
                loops.push(new OpenLoop(block, block + graph.loopLength(block), points.size()));
            }
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                switch (Code.calleeName(instruction)) {
                    case Builtins.MEET -> points.add(instruction);
                    case Builtins.BARRIER -> barriers.add(instruction);
                    default -> {}
                }
            }
            while (!loops.isEmpty() && loops.element().end == block + 1) {
                OpenLoop loop = loops.pop();
                // In a loop of one block no lane can pass another.
                if (points.size() > loop.pointsBefore && loop.head != block) {
                    ir.before(Code.firstAfterPhis(graph.block(loop.head)));
                    points.add(ir.call(Builtins.MEET, ir.nothing));
                }
            }
        }
    }

    /**
     * A failed check records itself with a compare-and-swap, or stops the launch, and either keeps the loop over threads
     * from being vectorised. Pausing first moves that code to a loop of its own. Returns false if that took in a
     * compare-and-swap of the user's.
     */
    private boolean findFailures(FlowGraph graph) {
        boolean rare = true;
        for (int block = 0; block < graph.size(); block++) {
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                if (Code.is(instruction, LLVMAlloca)) {
                    points.clear();
                    return true;
                }
                boolean swaps = Code.is(instruction, LLVMAtomicCmpXchg);
                if (block > 0 && (swaps || Code.calleeName(instruction).equals(Builtins.STOP))) {
                    rare &= !swaps || SpinLoops.claimsFault(instruction);
                    points.add(Code.firstAfterPhis(graph.block(block)));
                    break;
                }
            }
        }
        return rare;
    }
}
