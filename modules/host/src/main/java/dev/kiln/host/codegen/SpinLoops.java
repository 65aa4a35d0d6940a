package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.FaultRecord;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** Keeps a thread that spins on a flag or a lock from starving the thread of its own block that it waits for. */
final class SpinLoops {
    /** Pausing in every round would make the threads of a compare-and-swap loop defeat each other. */
    private static final int ROUNDS_BETWEEN_PAUSES = 256;
    /** Where the count lies among the words at the start of %Worker. */
    private static final int COUNT_WORD = 13;

    private SpinLoops() {}

    /** Returns whether an instruction reads what another thread may be writing at the time. */
    static boolean polls(LLVMValueRef instruction) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMLoad ->
                LLVMGetVolatile(instruction) != 0 || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
            case LLVMAtomicCmpXchg, LLVMAtomicRMW -> Ir.isUsed(instruction) && !claimsFault(instruction);
            default -> false;
        };
    }

    /** A check that fails in an inlined method claims the fault record within its caller's loop, and then leaves. */
    static boolean claimsFault(LLVMValueRef atomic) {
        String mark = FaultRecord.CLAIM_MARK;
        int kind = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(atomic)), mark, mark.length());
        return LLVMGetMetadata(atomic, kind) != null;
    }

    /** Adds a seldom taken branch to the head of each loop that polls, and returns the places to pause on them. */
    static List<LLVMValueRef> addPauses(Editor ir, ThreadBody body, FlowGraph graph) {
        int[] pollsBefore = graph.countBefore(SpinLoops::polls);
        List<LLVMValueRef> places = new ArrayList<>();
        for (int head = 0; head < graph.size(); head++) {
            if (pollsBefore[head + graph.loopLength(head)] > pollsBefore[head]) {
                LLVMBasicBlockRef rest = ir.splitAt(Code.firstAfterPhis(graph.block(head)));
                LLVMBasicBlockRef pause = LLVMInsertBasicBlockInContext(ir.context, rest, "");
                LLVMBuilderRef at = ir.builder;
                LLVMValueRef word = ir.element(ir.i32, body.parameter(ThreadBody.WORKER), ir.int32(COUNT_WORD));
                LLVMValueRef count = LLVMBuildAdd(at, LLVMBuildLoad2(at, ir.i32, word, ""), ir.int32(1), "");
                count = LLVMBuildURem(at, count, ir.int32(ROUNDS_BETWEEN_PAUSES), "");
                LLVMBuildStore(at, count, word);
                LLVMBuildCondBr(at, LLVMBuildIsNull(at, count, ""), pause, rest);
                LLVMPositionBuilderAtEnd(at, pause);
                places.add(LLVMBuildBr(at, rest));
            }
        }
        return places;
    }
}
