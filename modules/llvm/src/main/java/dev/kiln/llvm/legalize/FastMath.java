package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.IrAttributes;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Relaxes the arithmetic of the functions that a front end, which writes IR before the target is known, has offered. */
public final class FastMath {
    /** NaN and the infinities stay, since LLVM would turn them into undefined behaviour. */
    private static final int RELAXED = LLVMFastMathAllowReassoc
            | LLVMFastMathNoSignedZeros
            | LLVMFastMathAllowReciprocal
            | LLVMFastMathAllowContract
            | LLVMFastMathApproxFunc;

    private FastMath() {}

    public static void apply(LLVMModuleRef module, boolean fast) {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (fast && Attributes.getString(function, IrAttributes.RELAXABLE) != null) {
                for (LLVMValueRef instruction : Code.instructions(function)) {
                    switch (LLVMGetInstructionOpcode(instruction)) {
                        case LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv -> LLVMSetFastMathFlags(instruction, RELAXED);
                        default -> {}
                    }
                }
            }
            Attributes.removeString(function, IrAttributes.RELAXABLE);
        }
    }
}
