package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import org.bytedeco.llvm.LLVM.*;

/** Serves older CUDA code that ends a reduction with no barrier, trusting a warp to move as one through volatile memory. */
final class Lockstep {
    private Lockstep() {}

    /**
     * Makes lanes meet around each volatile store to shared memory. A kernel that may spin is left alone: the thread that
     * it waits for could be paused at such a store.
     */
    static void keepVolatileOrder(Editor ir, FlowGraph graph) {
        int[] stores = graph.countBefore(Lockstep::isVolatileSharedStore);
        if (stores[graph.size()] == 0) {
            return;
        }
        int[] polls = graph.countBefore(SpinLoops::polls);
        int[] atomics = graph.countBefore(
                poll -> SpinLoops.polls(poll) && (!Code.is(poll, LLVMLoad) || LLVMGetVolatile(poll) == 0));
        for (int head = 0; head < graph.size(); head++) {
            int end = head + graph.loopLength(head);
            if (atomics[end] > atomics[head] || (polls[end] > polls[head] && stores[end] == stores[head])) {
                return;
            }
        }
        for (int block = 0; block < graph.size(); block++) {
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                if (isVolatileSharedStore(instruction)) {
                    ir.before(instruction);
                    ir.call(Builtins.MEET, ir.nothing);
                    ir.before(LLVMGetNextInstruction(instruction));
                    ir.call(Builtins.MEET, ir.nothing);
                }
            }
        }
    }

    private static boolean isVolatileSharedStore(LLVMValueRef instruction) {
        return Code.is(instruction, LLVMStore)
                && LLVMGetVolatile(instruction) != 0
                && isShared(LLVMGetOperand(instruction, 1));
    }

    private static boolean isShared(LLVMValueRef address) {
        while (!SharedMemory.holds(address)) {
            int opcode = LLVMIsAConstantExpr(address) == null
                    ? LLVMGetInstructionOpcode(address)
                    : LLVMGetConstOpcode(address);
            if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast) {
                return false;
            }
            address = LLVMGetOperand(address, 0);
        }
        return true;
    }
}
