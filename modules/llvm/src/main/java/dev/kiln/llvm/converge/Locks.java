package dev.kiln.llvm.converge;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.FlowGraph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Finds where a thread releases what a loop acquired. Where lanes run in step, the one that got a lock would wait after
 * the loop for those that want it, so all up to the release has to become part of the loop's round.
 */
final class Locks {
    private static final int MAX_ADDRESS_DEPTH = 8;

    private Locks() {}

    /**
     * Returns the blocks after a loop that write an address which it swaps atomically, or which a loop before it did:
     * the lock that this one waits for may be another lane's first of two.
     *
     * @param waits tells the headers of the loops that may wait
     * @param meets tells the blocks in which lanes meet. No path to a result leads through one
     */
    static List<Integer> releases(FlowGraph graph, int header, IntPredicate waits, IntPredicate meets) {
        int end = header + graph.loopLength(header);
        List<LLVMValueRef> locks = swappedIn(graph, header);
        for (int earlier = header; earlier > 0 && !locks.isEmpty(); ) {
            earlier = graph.dominator(earlier);
            if (waits.test(earlier) && earlier + graph.loopLength(earlier) <= header) {
                locks.addAll(swappedIn(graph, earlier));
            }
        }
        List<Integer> releases = new ArrayList<>();
        var held = new BitSet();
        var pastMeeting = new BitSet();
        held.set(header, locks.isEmpty() ? header : end);
        // The order of the numbers puts a loop's head before the rest, so a meeting anywhere in it counts from there.
        for (int i = header; i < graph.size() && held.nextSetBit(i) >= 0; i++) {
            LLVMBasicBlockRef block = graph.block(i);
            for (int inner = i; i >= end && inner < i + Math.max(1, graph.loopLength(i)); inner++) {
                pastMeeting.set(i, pastMeeting.get(i) || meets.test(inner));
            }
            boolean holding = held.get(i) && !pastMeeting.get(i) && graph.dominates(graph.block(header), block);
            if (holding && i >= end && writesAny(block, locks)) {
                releases.add(i);
            }
            for (LLVMBasicBlockRef successor : Code.successors(block)) {
                int next = graph.number(successor);
                held.set(next, held.get(next) || holding);
                pastMeeting.set(next, pastMeeting.get(next) || pastMeeting.get(i));
            }
        }
        return releases;
    }

    private static List<LLVMValueRef> swappedIn(FlowGraph graph, int header) {
        List<LLVMValueRef> addresses = new ArrayList<>();
        for (int i = header; i < header + graph.loopLength(header); i++) {
            for (LLVMValueRef instruction : Code.instructions(graph.block(i))) {
                if (Effect.of(instruction) == Effect.ATOMIC_READ) {
                    addresses.add(LLVMGetOperand(instruction, 0));
                }
            }
        }
        return addresses;
    }

    private static boolean writesAny(LLVMBasicBlockRef block, List<LLVMValueRef> addresses) {
        for (LLVMValueRef instruction : Code.instructions(block)) {
            int operand = switch (LLVMGetInstructionOpcode(instruction)) {
                case LLVMAtomicCmpXchg, LLVMAtomicRMW -> 0;
                case LLVMStore -> 1;
                default -> -1;
            };
            for (LLVMValueRef address : addresses) {
                if (operand >= 0 && same(address, LLVMGetOperand(instruction, operand), MAX_ADDRESS_DEPTH)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns whether two values are worked out alike. A wrong yes costs only time. */
    private static boolean same(LLVMValueRef a, LLVMValueRef b, int depth) {
        if (a.equals(b)) {
            return true;
        }
        if (depth == 0
                || LLVMIsAInstruction(a) == null
                || Code.is(a, LLVMPHI)
                || LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b)
                || LLVMGetNumOperands(a) != LLVMGetNumOperands(b)) {
            return false;
        }
        for (int i = 0; i < LLVMGetNumOperands(a); i++) {
            if (!same(LLVMGetOperand(a, i), LLVMGetOperand(b, i), depth - 1)) {
                return false;
            }
        }
        return true;
    }
}
