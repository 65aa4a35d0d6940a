package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** Serves older CUDA code that ends a reduction with no barrier, trusting a warp to move as one through volatile memory. */
final class Lockstep {
    private Lockstep() {}

    /**
     * Makes lanes meet around each volatile store to shared memory. A kernel that may spin is left alone: the thread that
     * it waits for could be paused at such a store.
     */
    static void keepVolatileOrder(Editor ir, FlowGraph graph) {
        List<LLVMValueRef> stores = new ArrayList<>();
        int[] storesBefore = new int[graph.size() + 1];
        int[] pollsBefore = new int[graph.size() + 1];
        int[] swapsBefore = new int[graph.size() + 1];
        for (int block = 0; block < graph.size(); block++) {
            int polls = 0;
            int swaps = 0;
            for (LLVMValueRef instruction : Code.instructions(graph.block(block))) {
                if (Code.is(instruction, LLVMStore) && LLVMGetVolatile(instruction) != 0) {
                    if (isShared(LLVMGetOperand(instruction, 1))) {
                        stores.add(instruction);
                    }
                } else if (Code.is(instruction, LLVMLoad)) {
                    polls += LLVMGetVolatile(instruction);
                    swaps += LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic ? 0 : 1;
                } else if (Code.is(instruction, LLVMAtomicCmpXchg) || Code.is(instruction, LLVMAtomicRMW)) {
                    swaps += LLVMGetFirstUse(instruction) == null ? 0 : 1;
                }
            }
            storesBefore[block + 1] = stores.size();
            pollsBefore[block + 1] = pollsBefore[block] + polls;
            swapsBefore[block + 1] = swapsBefore[block] + swaps;
        }
        for (int head = 0; head < graph.size(); head++) {
            int end = head + graph.loopLength(head);
            boolean onlyPolls = pollsBefore[end] > pollsBefore[head] && storesBefore[end] == storesBefore[head];
            if (onlyPolls || swapsBefore[end] > swapsBefore[head]) {
                return;
            }
        }
        for (LLVMValueRef store : stores) {
            for (LLVMValueRef place : List.of(store, LLVMGetNextInstruction(store))) {
                ir.before(place);
                ir.call(Builtins.MEET, ir.nothing);
            }
        }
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
