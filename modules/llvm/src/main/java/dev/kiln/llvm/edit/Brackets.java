package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.KernelSignature;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Puts calls at the start of every kernel and before each of its returns. */
public final class Brackets {
    private Brackets() {}

    /** Takes the names of two functions with no parameters and no result, which the caller then defines. */
    public static void add(IrModule module, String first, String last) {
        try (var ir = new Editor(module)) {
            for (KernelSignature kernel : module.kernels()) {
                LLVMValueRef function = LLVMGetNamedFunction(ir.module, kernel.symbol());
                ir.before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
                ir.call(first, ir.nothing);
                for (LLVMValueRef end : Ir.instructions(function, LLVMRet)) {
                    ir.before(end);
                    ir.call(last, ir.nothing);
                }
            }
        }
    }
}
