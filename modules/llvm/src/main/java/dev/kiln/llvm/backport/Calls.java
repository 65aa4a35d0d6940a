package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The parts of a call. */
final class Calls {
    private Calls() {}

    static List<LLVMValueRef> arguments(LLVMValueRef call) {
        List<LLVMValueRef> arguments = new ArrayList<>();
        for (int i = 0; i < LLVMGetNumArgOperands(call); i++) {
            arguments.add(LLVMGetOperand(call, i));
        }
        return arguments;
    }

    /** Returns the address space of a pointer, or -1. */
    static int spaceOf(LLVMValueRef value) {
        LLVMTypeRef type = LLVMTypeOf(value);
        return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : -1;
    }

    static LLVMTypeRef type(LLVMTypeRef result, List<LLVMValueRef> arguments) {
        return Ir.functionType(
                result, arguments.stream().map(argument -> LLVMTypeOf(argument)).toList());
    }
}
