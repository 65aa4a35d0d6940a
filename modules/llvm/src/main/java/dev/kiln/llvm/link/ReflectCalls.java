package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.target.CompileException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Answers the calls by which a library asks about its configuration, such as {@code __nvvm_reflect("__CUDA_FTZ")}. */
public final class ReflectCalls {
    public static final ReflectCalls NONE = new ReflectCalls("", Map.of());

    private final String name;
    private final SortedMap<String, Integer> answers;

    public ReflectCalls(String function, Map<String, Integer> answers) {
        name = function;
        this.answers = new TreeMap<>(answers);
    }

    /** Returns whether the module declares the function. */
    public boolean fold(LLVMModuleRef module) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        if (function == null) {
            return false;
        }
        for (LLVMValueRef call : Ir.calls(function)) {
            String query = LLVMGetNumArgOperands(call) == 1 ? constantString(LLVMGetOperand(call, 0)) : null;
            if (query == null || LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMIntegerTypeKind) {
                throw new CompileException(
                        Ir.name(Ir.parent(call)) + " must call " + name + " with one constant string, for an integer");
            }
            Ir.replace(call, LLVMConstInt(LLVMTypeOf(call), answers.getOrDefault(query, 0), 1));
        }
        return true;
    }

    private static @Nullable String constantString(LLVMValueRef pointer) {
        LLVMValueRef value = pointer;
        // Casts, zero offsets and address-space intrinsics all have the pointer first.
        for (int steps = 0; steps < 8 && LLVMIsAGlobalValue(value) == null; steps++) {
            if (LLVMIsAUser(value) == null || LLVMGetNumOperands(value) == 0) {
                return null;
            }
            value = LLVMGetOperand(value, 0);
        }
        LLVMValueRef text = LLVMIsAGlobalVariable(value) == null ? null : LLVMGetInitializer(value);
        if (text == null || LLVMIsAConstantDataSequential(text) == null || LLVMIsConstantString(text) == 0) {
            return null;
        }
        try (var memory = new NativeMemory()) {
            var length = new SizeTPointer(memory.allocate(Long.BYTES));
            return Ir.string(LLVMGetAsString(text, length), length.get()).replace("\0", "");
        }
    }

    @Override
    public String toString() {
        return name + answers;
    }
}
