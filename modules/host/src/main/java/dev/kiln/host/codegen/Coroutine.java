package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** Turns a thread's body into a coroutine: it returns at each suspend point, and its entry branches to where it left off. */
final class Coroutine {
    /** Each state with a loop of its own costs several milliseconds to compile. */
    private static final int MAX_FIXED_STATES = 12;

    /** The states that get a loop of their own, which can be vectorised. The others share one. */
    final List<Integer> fixedStates = new ArrayList<>(List.of(ThreadBody.START));

    final SuspendPoints pauses;
    final CoroutineFrame frame;

    Coroutine(Editor ir, ThreadBody body) {
        pauses = new SuspendPoints(ir, body);
        WrappingIndices.spareAnalysis(ir, body, pauses.onlyFailures);
        frame = new CoroutineFrame(ir, body);
        if (pauses.points.isEmpty()) {
            return;
        }
        LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(body.function);
        List<LLVMBasicBlockRef> resumes = cut(ir);
        LLVMBasicBlockRef prologue = LLVMInsertBasicBlockInContext(ir.context, start, "");
        LLVMBasicBlockRef others = LLVMInsertBasicBlockInContext(ir.context, start, "");
        LLVMBasicBlockRef done = LLVMInsertBasicBlockInContext(ir.context, start, "");
        LLVMPositionBuilderAtEnd(ir.builder, done);
        LLVMBuildRet(ir.builder, ir.int32(ThreadBody.DONE));
        LLVMPositionBuilderAtEnd(ir.builder, others);
        LLVMValueRef any = LLVMBuildSwitch(ir.builder, body.parameter(ThreadBody.STATE), done, resumes.size());
        LLVMPositionBuilderAtEnd(ir.builder, prologue);
        LLVMValueRef fixed = LLVMBuildSwitch(ir.builder, body.parameter(ThreadBody.FIXED_STATE), others, 1);
        LLVMAddCase(fixed, ir.int32(ThreadBody.START), start);

        // Every state is in one switch until the graph has shown which of them to move to the other.
        for (int i = 0; i < resumes.size(); i++) {
            LLVMAddCase(any, ir.int32(i + 1L), resumes.get(i));
        }
        var graph = new FlowGraph(body.function);
        frame.moveLocals(fixed);
        frame.spillLiveValues(graph, fixed);
        chooseFixedStates(graph, resumes);

        LLVMInstructionEraseFromParent(any);
        LLVMPositionBuilderAtEnd(ir.builder, others);
        any = LLVMBuildSwitch(ir.builder, body.parameter(ThreadBody.STATE), done, resumes.size());
        for (int state = 1; state <= resumes.size(); state++) {
            LLVMAddCase(fixedStates.contains(state) ? fixed : any, ir.int32(state), resumes.get(state - 1));
        }
    }

    /** Splits the block at each suspend point, and returns the blocks at which threads resume. */
    private List<LLVMBasicBlockRef> cut(Editor ir) {
        List<LLVMValueRef> places = pauses.points;
        List<LLVMBasicBlockRef> resumes = new ArrayList<>(Collections.nCopies(places.size(), new LLVMBasicBlockRef()));
        for (int i = places.size() - 1; i >= 0; i--) {
            LLVMValueRef place = places.get(i);
            resumes.set(i, ir.splitAt(place));
            LLVMBuildRet(ir.builder, ir.int32(i + 1L));
            if (SuspendPoints.isWait(Code.calleeName(place))) {
                LLVMInstructionEraseFromParent(place);
            }
        }
        return resumes;
    }

    /** A fixed state gets a copy of all code that it can reach, so the copies are limited to a multiple of the body. */
    private void chooseFixedStates(FlowGraph graph, List<LLVMBasicBlockRef> resumes) {
        int budget = 3 * graph.size();
        for (int state = pauses.firstBarrier;
                state <= resumes.size() && fixedStates.size() < MAX_FIXED_STATES;
                state++) {
            budget -= graph.reach(resumes.get(state - 1));
            if (budget < 0) {
                return;
            }
            fixedStates.add(state);
        }
    }
}
