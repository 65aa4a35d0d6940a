package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FlowGraph;
import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bytedeco.llvm.LLVM.*;

/**
 * The state that a suspended thread keeps. Each value has an array with an element for every thread, which a vectorised loop can
 * read; local variables in memory lie thread by thread.
 */
final class CoroutineFrame {
    /** A little more than a block, so that the arrays do not all fall in the same cache sets. */
    private static final int ARRAY_LENGTH = HostAbi.MAX_THREADS + 16;
    /** The longest chain of arithmetic that is rematerialised on resuming, rather than spilled. */
    private static final int MAX_RECOMPUTED = 10;

    private final Editor ir;
    private final ThreadBody body;
    private final Map<LLVMValueRef, Boolean> recomputable = new HashMap<>();
    private final Map<LLVMValueRef, LLVMValueRef> slots = new HashMap<>();
    private long spillBytes;
    private long localBytes;

    CoroutineFrame(Editor ir, ThreadBody body) {
        this.ir = ir;
        this.body = body;
    }

    /** Returns the size of the values' arrays, for the whole block. */
    long spillBytes() {
        return Code.alignUp(spillBytes, 256);
    }

    /** Returns the size of one thread's local variables. */
    long localBytes() {
        return localBytes;
    }

    /** Moves every alloca off the stack. The addresses are computed before {@code dispatch}, the prologue's end. */
    void moveLocals(LLVMValueRef dispatch) {
        List<LLVMValueRef> allocas = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        int alignment = 1;
        for (LLVMValueRef instruction : Code.instructions(body.function)) {
            String callee = Code.calleeName(instruction);
            if (callee.startsWith("llvm.lifetime.") || callee.startsWith("llvm.stackrestore")) {
                LLVMInstructionEraseFromParent(instruction);
            } else if (Code.is(instruction, LLVMAlloca)) {
                if (LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) == null) {
                    throw ir.error(body.name() + " has an alloca of variable size as well as barriers or"
                            + " subgroup operations, which the host cannot run; give the array a constant size");
                }
                alignment = Math.max(alignment, LLVMGetAlignment(instruction));
                localBytes = Code.alignUp(localBytes, LLVMGetAlignment(instruction));
                allocas.add(instruction);
                offsets.add(localBytes);
                localBytes += Guards.localBytes(ir, instruction);
                Guards.checkLocalBytes(ir, localBytes, body.name());
            }
        }
        localBytes = Code.alignUp(localBytes, alignment);
        LLVMBuilderRef at = ir.before(dispatch);
        LLVMValueRef first = LLVMBuildMul(at, body.parameter(ThreadBody.THREAD_NUMBER), ir.int32(localBytes), "");
        LLVMValueRef own = ir.offset(body.parameter(ThreadBody.LOCALS), first);
        for (int i = 0; i < allocas.size(); i++) {
            LLVMValueRef alloca = allocas.get(i);
            Ir.replace(alloca, ir.cast(ir.offset(own, ir.int64(offsets.get(i))), LLVMTypeOf(alloca)));
        }
    }

    /** Spills or rematerialises each value that is live across a suspend point, and so no longer dominates a use. */
    void spillLiveValues(FlowGraph graph, LLVMValueRef dispatch) {
        Map<List<Object>, LLVMValueRef> loads = new HashMap<>();
        for (LLVMValueRef user : Code.instructions(body.function)) {
            for (int i = LLVMGetNumOperands(user) - 1; i >= 0; i--) {
                LLVMValueRef value = LLVMIsAInstruction(LLVMGetOperand(user, i));
                LLVMBasicBlockRef block =
                        Code.is(user, LLVMPHI) ? LLVMGetIncomingBlock(user, i) : LLVMGetInstructionParent(user);
                if (value == null || graph.dominates(LLVMGetInstructionParent(value), block)) {
                    continue;
                }
                if (isRecomputable(value, MAX_RECOMPUTED)) {
                    hoist(value, dispatch);
                    continue;
                }
                LLVMValueRef load = loads.get(List.<Object>of(value, block));
                if (load == null) {
                    LLVMValueRef slot = slot(value, dispatch);
                    load = LLVMBuildLoad2(ir.before(Code.firstAfterPhis(block)), LLVMTypeOf(value), slot, "");
                    loads.put(List.<Object>of(value, block), load);
                }
                LLVMSetOperand(user, i, load);
            }
        }
    }

    private LLVMValueRef slot(LLVMValueRef value, LLVMValueRef dispatch) {
        LLVMValueRef slot = slots.get(value);
        if (slot == null) {
            LLVMTypeRef type = LLVMTypeOf(value);
            spillBytes = Code.alignUp(spillBytes, Math.max(64, ir.alignmentOf(type)));
            ir.before(dispatch);
            LLVMValueRef array = ir.offset(body.parameter(ThreadBody.SPILLS), ir.int64(spillBytes));
            slot = ir.element(type, array, body.parameter(ThreadBody.THREAD_NUMBER));
            spillBytes += ir.sizeOf(type) * ARRAY_LENGTH;
            LLVMValueRef after = Code.is(value, LLVMPHI)
                    ? Code.firstAfterPhis(LLVMGetInstructionParent(value))
                    : LLVMGetNextInstruction(value);
            LLVMBuildStore(ir.before(after), value, slot);
            slots.put(value, slot);
        }
        return slot;
    }

    /** An address that is computed afresh from the thread's index is visibly consecutive; one that is loaded is not. */
    private boolean isRecomputable(LLVMValueRef value, int depth) {
        if (LLVMIsAInstruction(value) == null) {
            return true;
        }
        Boolean known = recomputable.get(value);
        if (known == null) {
            known = depth > 0 && isCheapAndSafe(value);
            for (int i = 0; known && i < LLVMGetNumOperands(value); i++) {
                known = isRecomputable(LLVMGetOperand(value, i), depth - 1);
            }
            recomputable.put(value, known);
        }
        return known;
    }

    private boolean isCheapAndSafe(LLVMValueRef instruction) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMLShr, LLVMAShr, LLVMAnd, LLVMOr, LLVMXor -> true;
            case LLVMTrunc, LLVMZExt, LLVMSExt, LLVMBitCast, LLVMAddrSpaceCast, LLVMGetElementPtr -> true;
            case LLVMICmp, LLVMSelect, LLVMExtractValue, LLVMInsertValue -> true;
            case LLVMLoad -> isArgument(LLVMGetOperand(instruction, 0));
            default -> false;
        };
    }

    private boolean isArgument(LLVMValueRef address) {
        if (Code.is(address, LLVMGetElementPtr)
                && LLVMGetNumOperands(address) == 2
                && LLVMIsConstant(LLVMGetOperand(address, 1)) != 0) {
            address = LLVMGetOperand(address, 0);
        }
        return address.equals(body.parameter(ThreadBody.ARGUMENTS));
    }

    private void hoist(LLVMValueRef value, LLVMValueRef dispatch) {
        if (LLVMIsAInstruction(value) != null
                && !LLVMGetInstructionParent(value).equals(LLVMGetInstructionParent(dispatch))) {
            for (int i = 0; i < LLVMGetNumOperands(value); i++) {
                hoist(LLVMGetOperand(value, i), dispatch);
            }
            ir.before(dispatch);
            ir.move(value);
        }
    }
}
