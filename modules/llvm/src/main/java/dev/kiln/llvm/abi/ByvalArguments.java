package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.NativeMemory;
import dev.kiln.target.ElementType;
import dev.kiln.target.Parameter;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Leaves kernels only parameters that a C compiler would give them. A struct is bytes, so no driver lays it out anew. */
public final class ByvalArguments {
    private ByvalArguments() {}

    public static void apply(Editor ir) {
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            if (Symbols.isKernel(function)) {
                rewrite(ir, function);
            }
        }
    }

    private static void rewrite(Editor ir, LLVMValueRef kernel) {
        List<Parameter> parameters = KernelParameters.infer(kernel);
        var rewrite = new FunctionRewrite(kernel);
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            if (isAggregate(parameter)) {
                rewrite.addWithoutAttributes(i, ir.pointer);
            } else if (isNarrow(parameter)) {
                rewrite.addWithoutAttributes(i, LLVMIntTypeInContext(ir.context, parameter.size() * Byte.SIZE));
            } else {
                rewrite.keep(i);
            }
        }
        LLVMValueRef fresh = rewrite.moveBody();
        ir.before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(fresh)));
        for (int i = 0; i < parameters.size(); i++) {
            LLVMValueRef old = LLVMGetParam(kernel, i);
            if (isAggregate(parameters.get(i))) {
                boolean inMemory = LLVMGetTypeKind(LLVMTypeOf(old)) == LLVMPointerTypeKind;
                LLVMValueRef bytes = passBytes(ir, fresh, i, parameters.get(i), inMemory);
                LLVMReplaceAllUsesWith(
                        old, inMemory ? ir.cast(bytes, LLVMTypeOf(old)) : load(ir, bytes, LLVMTypeOf(old)));
            } else if (isNarrow(parameters.get(i))) {
                LLVMReplaceAllUsesWith(
                        old, LLVMBuildTruncOrBitCast(ir.builder, LLVMGetParam(fresh, i), LLVMTypeOf(old), ""));
            }
        }
        Attributes.remove(fresh, Attributes.FUNCTION, "memory");
        rewrite.finish(fresh);
    }

    private static boolean isAggregate(Parameter parameter) {
        return parameter.role() == Parameter.Role.VALUE && parameter.type().isEmpty();
    }

    private static boolean isNarrow(Parameter parameter) {
        ElementType type = parameter.type().orElse(ElementType.I8);
        return parameter.role() == Parameter.Role.VALUE
                && (type == ElementType.I1 || type == ElementType.F16 || type == ElementType.BF16);
    }

    /** Returns where the bytes are. A driver may align them to nothing, so code that uses them in place gets a copy. */
    private static LLVMValueRef passBytes(
            Editor ir, LLVMValueRef kernel, int index, Parameter parameter, boolean inPlace) {
        LLVMValueRef passed = LLVMGetParam(kernel, index);
        LLVMTypeRef type;
        try (var memory = new NativeMemory()) {
            LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(ir.context), Math.max(parameter.size(), 1));
            type = LLVMStructTypeInContext(ir.context, memory.pointers(bytes), 1, 0);
        }
        LLVMAddAttributeAtIndex(kernel, index + 1, LLVMCreateTypeAttribute(ir.context, Attributes.kind("byval"), type));
        if (!inPlace) {
            return passed;
        }
        LLVMValueRef copy = LLVMBuildAlloca(ir.builder, type, "");
        LLVMSetAlignment(copy, parameter.alignment());
        LLVMBuildMemCpy(ir.builder, copy, parameter.alignment(), passed, 1, ir.int64(parameter.size()));
        return copy;
    }

    private static LLVMValueRef load(Editor ir, LLVMValueRef address, LLVMTypeRef type) {
        LLVMValueRef value = LLVMBuildLoad2(ir.builder, type, address, "");
        LLVMSetAlignment(value, 1);
        return value;
    }
}
