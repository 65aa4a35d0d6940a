package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.Stop;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.*;

/** Rewrites what a GPU shrugs off, or reports, but a CPU answers with a signal that would end the JVM. */
final class Guards {
    static final String CHECK_STACK = "kiln.host.check_stack";
    /** CUDA's limit for a thread. */
    private static final long MAX_LOCAL_BYTES = 512 << 10;

    private Guards() {}

    /** Comes before any pass, since passes assume that neither happens. */
    static void divisionAndUnreachable(Editor ir) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMValueRef instruction : Code.instructions(function)) {
                switch (LLVMGetInstructionOpcode(instruction)) {
                    case LLVMSDiv, LLVMSRem -> division(ir, instruction, true);
                    case LLVMUDiv, LLVMURem -> division(ir, instruction, false);
                    default -> {}
                }
            }
        }
        unreachable(ir);
    }

    /** Ends the launch at each {@code unreachable}, for which the back end emits nothing at all. */
    static void unreachable(Editor ir) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            for (LLVMBasicBlockRef block : Code.blocks(function)) {
                LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
                if (Code.is(last, LLVMUnreachable) && !Ir.name(function).equals(Builtins.STOP)) {
                    LLVMValueRef previous = LLVMGetPreviousInstruction(last);
                    if (previous == null || !Code.calleeName(previous).equals(Builtins.STOP)) {
                        ir.before(last);
                        LLVMValueRef none = LLVMConstNull(ir.pointer);
                        ir.call(
                                Builtins.STOP,
                                ir.nothing,
                                ir.int32(Stop.UNREACHABLE.code()),
                                none,
                                none,
                                ir.int32(0),
                                none);
                    }
                }
            }
        }
    }

    /** On a GPU the result is merely unspecified. Here the divisor becomes 1. */
    private static void division(Editor ir, LLVMValueRef division, boolean signed) {
        LLVMValueRef divisor = LLVMGetOperand(division, 1);
        LLVMTypeRef type = LLVMTypeOf(divisor);
        LLVMValueRef minusOne = LLVMConstAllOnes(type);
        if (LLVMIsAConstantInt(divisor) != null && LLVMIsNull(divisor) == 0 && !divisor.equals(minusOne)) {
            return;
        }
        LLVMBuilderRef at = ir.before(division);
        divisor = LLVMBuildFreeze(at, divisor, "");
        LLVMValueRef traps = LLVMBuildIsNull(at, divisor, "");
        LLVMValueRef one = LLVMConstNeg(minusOne);
        if (signed) {
            LLVMValueRef dividend = LLVMBuildFreeze(at, LLVMGetOperand(division, 0), "");
            LLVMSetOperand(division, 0, dividend);
            LLVMValueRef least = LLVMBuildNot(at, LLVMBuildLShr(at, minusOne, one, ""), "");
            LLVMValueRef overflows = LLVMBuildAnd(
                    at,
                    LLVMBuildICmp(at, LLVMIntEQ, dividend, least, ""),
                    LLVMBuildICmp(at, LLVMIntEQ, divisor, minusOne, ""),
                    "");
            traps = LLVMBuildOr(at, traps, overflows, "");
        }
        LLVMSetOperand(division, 1, LLVMBuildSelect(at, traps, one, divisor, ""));
    }

    /** Bounds a function's frame, and checks for room before whatever grows the stack without a bound. */
    static void stack(Editor ir, LLVMValueRef function, String name, boolean mayRecurse) {
        LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
        long frame = 0;
        boolean calls = false;
        for (LLVMValueRef instruction : Code.instructions(function)) {
            calls |= ThreadBody.leavesFunction(instruction);
            if (!Code.is(instruction, LLVMAlloca)) {
                continue;
            }
            LLVMValueRef count = LLVMGetOperand(instruction, 0);
            if (LLVMIsAConstantInt(count) != null) {
                frame += localBytes(ir, instruction);
                checkLocalBytes(ir, frame, name);
            }
            if (LLVMIsAConstantInt(count) == null || !entry.equals(LLVMGetInstructionParent(instruction))) {
                long size = Math.max(1, ir.sizeOf(LLVMGetAllocatedType(instruction)));
                LLVMValueRef wide = LLVMBuildIntCast2(ir.before(instruction), count, ir.i64, 0, "");
                ir.call(CHECK_STACK, ir.nothing, wide, ir.int64(size));
            }
        }
        if (mayRecurse && calls) {
            ir.before(LLVMGetFirstInstruction(entry));
            ir.call(CHECK_STACK, ir.nothing, ir.int64(0), ir.int64(1));
        }
    }

    /** Returns the size of an alloca whose count is constant, or just over the limit if it is more. */
    static long localBytes(Editor ir, LLVMValueRef alloca) {
        double count = (double) LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
        double bytes = count * ir.sizeOf(LLVMGetAllocatedType(alloca));
        return bytes < 0 || bytes > MAX_LOCAL_BYTES ? MAX_LOCAL_BYTES + 1 : (long) bytes;
    }

    static void checkLocalBytes(Editor ir, long bytes, String name) {
        if (bytes > MAX_LOCAL_BYTES) {
            throw ir.error(name + " needs more than " + (MAX_LOCAL_BYTES >> 10)
                    + " KiB of local memory for each thread; keep large arrays in a buffer");
        }
    }
}
