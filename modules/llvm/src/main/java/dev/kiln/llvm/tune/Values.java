package dev.kiln.llvm.tune;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Attributes;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Questions about single values and instructions. */
final class Values {
    private Values() {}

    /** Returns the opcode of an instruction or of a constant expression, or else 0. */
    static int opcode(LLVMValueRef value) {
        return LLVMIsAConstantExpr(value) != null ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
    }

    static List<LLVMValueRef> operands(LLVMValueRef instruction) {
        List<LLVMValueRef> operands = new ArrayList<>();
        int count =
                Code.is(instruction, LLVMCall) ? LLVMGetNumArgOperands(instruction) : LLVMGetNumOperands(instruction);
        for (int i = 0; i < count; i++) {
            operands.add(LLVMGetOperand(instruction, i));
        }
        return operands;
    }

    /** Returns the bits of an integer type, or 0 for any other. */
    static int width(LLVMValueRef value) {
        LLVMTypeRef type = LLVMTypeOf(value);
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    }

    static @Nullable Long constant(LLVMValueRef value) {
        return LLVMIsAConstantInt(value) != null && width(value) <= Long.SIZE ? LLVMConstIntGetSExtValue(value) : null;
    }

    /** Returns whether an instruction only computes, and may do so anywhere: at worst its result is poison. */
    static boolean isSpeculatable(LLVMValueRef instruction) {
        return switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMSDiv, LLVMSRem, LLVMUDiv, LLVMURem -> {
                Long divisor = constant(LLVMGetOperand(instruction, 1));
                yield divisor != null && divisor > 0;
            }
            case LLVMICmp, LLVMFCmp, LLVMFNeg, LLVMSelect, LLVMFreeze, LLVMGetElementPtr -> true;
            case LLVMExtractValue, LLVMInsertValue, LLVMExtractElement, LLVMInsertElement, LLVMShuffleVector -> true;
            case LLVMCall -> {
                LLVMValueRef callee = Code.callee(instruction);
                yield callee != null
                        && Attributes.get(callee, Attributes.FUNCTION, "speculatable") != null
                        && Attributes.get(callee, Attributes.FUNCTION, "convergent") == null;
            }
            default -> LLVMIsABinaryOperator(instruction) != null || LLVMIsACastInst(instruction) != null;
        };
    }

    /** Returns whether an instruction is a load or a store, and neither volatile nor atomic. */
    static boolean isPlainAccess(LLVMValueRef instruction) {
        int opcode = LLVMGetInstructionOpcode(instruction);
        return (opcode == LLVMLoad || opcode == LLVMStore)
                && LLVMGetVolatile(instruction) == 0
                && LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
    }

    static LLVMValueRef addressOf(LLVMValueRef access) {
        return LLVMGetOperand(access, Code.is(access, LLVMStore) ? 1 : 0);
    }

    static LLVMTypeRef typeAccessed(LLVMValueRef access) {
        return LLVMTypeOf(Code.is(access, LLVMStore) ? LLVMGetOperand(access, 0) : access);
    }
}
