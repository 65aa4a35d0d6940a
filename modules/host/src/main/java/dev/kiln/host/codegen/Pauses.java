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
 * The places where a thread of a kernel lets the others run. Place {@code i} is state {@code i + 1}, and a subgroup always
 * resumes the lowest state that any of its threads is in.
 *
 * <p>Pauses for which no other thread is needed come first, and all end together, so that no spinning thread starves
 * another. Meetings are numbered in the order of the code, so lanes that took different paths are together again at the first
 * meeting that the paths share. A loop with a meeting gets another at its head, numbered as if at its end, so that no
 * lane starts the next round while another is still in this one. Barriers come last: they open when nothing else can run.
 */
final class Pauses {
    /** The instructions before which a thread pauses. */
    final List<LLVMValueRef> places = new ArrayList<>();
    /** The lowest state that is a meeting or a barrier. */
    final int firstWait;
    /** The lowest state that is a barrier. */
    final int firstBarrier;
    /** Whether lanes exchange values at the places before the barriers. */
    final boolean meets;

    private final List<LLVMValueRef> barriers = new ArrayList<>();

    private record OpenLoop(int head, int end, int placesBefore) {}

    Pauses(Editor ir, ThreadBody body) {
        var graph = new FlowGraph(body.function);
        Lockstep.keepVolatileOrder(ir, graph);
        findWaits(ir, graph);
        int meetings = places.size();
        meets = meetings > 0;
        if (!meets && barriers.isEmpty() && !graph.hasLoops()) {
            findFailures(graph);
        } else {
            places.addAll(0, Polling.addPauses(ir, body, graph));
        }
        firstBarrier = places.size() + 1;
        firstWait = firstBarrier - meetings;
        places.addAll(barriers);
    }

    static boolean isWait(String callee) {
        return callee.equals(Builtins.BARRIER) || callee.equals(Builtins.MEET);
    }

    private void findWaits(Editor ir, FlowGraph graph) {
        Deque<OpenLoop> loops = new ArrayDeque<>();
        for (int block = 0; block < graph.size(); block++) {
            if (graph.loopLength(block) > 0) {
                loops.push(new OpenLoop(block, block + graph.loopLength(block), places.size()));
            }
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                switch (Code.calleeName(instruction)) {
                    case Builtins.MEET -> places.add(instruction);
                    case Builtins.BARRIER -> barriers.add(instruction);
                    default -> {}
                }
            }
            while (!loops.isEmpty() && loops.element().end == block + 1) {
                OpenLoop loop = loops.pop();
                // In a loop of one block no lane can pass another.
                if (places.size() > loop.placesBefore && loop.head != block) {
                    ir.before(Code.firstAfterPhis(graph.block(loop.head)));
                    places.add(ir.call(Builtins.MEET, ir.nothing));
                }
            }
        }
    }

    /**
     * A failed check records itself with a compare-and-swap, or stops the launch, and either keeps the loop over threads
     * from being vectorised. Pausing first moves that code to a loop of its own.
     */
    private void findFailures(FlowGraph graph) {
        for (int block = 0; block < graph.size(); block++) {
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                if (Code.is(instruction, LLVMAlloca)) {
                    places.clear();
                    return;
                }
                boolean fails = Code.is(instruction, LLVMAtomicCmpXchg)
                        || Code.calleeName(instruction).equals(Builtins.STOP);
                if (fails && block > 0) {
                    places.add(Code.firstAfterPhis(graph.block(block)));
                    break;
                }
            }
        }
    }
}
