package dev.kiln.llvm.legalize;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Starts at zero a variable that is undefined until a loop gives it another's value of the round before. A GPU's
 * assembler has been seen to take the two for one variable, and so to lose the round between them.
 */
public final class UndefinedPhis {
    private UndefinedPhis() {}

    public static void define(LLVMModuleRef module) {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            for (LLVMBasicBlockRef block : Code.blocks(function)) {
                for (LLVMValueRef phi : Code.phis(block)) {
                    define(phi);
                }
            }
        }
    }

    private static void define(LLVMValueRef phi) {
        int count = LLVMCountIncoming(phi);
        boolean copiesAnother = false;
        for (int i = 0; i < count; i++) {
            copiesAnother |= LLVMIsAPHINode(LLVMGetIncomingValue(phi, i)) != null;
        }
        for (int i = 0; copiesAnother && i < count; i++) {
            if (LLVMIsUndef(LLVMGetIncomingValue(phi, i)) != 0) {
                LLVMSetOperand(phi, i, LLVMConstNull(LLVMTypeOf(phi)));
            }
        }
    }
}
