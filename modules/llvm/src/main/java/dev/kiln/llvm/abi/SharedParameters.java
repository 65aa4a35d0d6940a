package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.NativeMemory;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Points a kernel's parameters in the shared address space, which no host can fill, into dynamic shared memory. The first is
 * its start, and is removed. Each later one becomes an {@code i32}: its offset in bytes.
 */
final class SharedParameters {
    private static final int ALIGNMENT = 16;

    private SharedParameters() {}

    /** Returns the function that replaces the kernel, or the kernel if it has no such parameter. */
    static LLVMValueRef rewrite(LLVMValueRef kernel) {
        var context = LLVMGetTypeContext(LLVMTypeOf(kernel));
        var rewrite = new FunctionRewrite(kernel);
        List<Integer> shared = new ArrayList<>();
        long alignment = ALIGNMENT;
        for (int i = 0, count = LLVMCountParams(kernel); i < count; i++) {
            LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
            if (LLVMGetTypeKind(type) != LLVMPointerTypeKind
                    || LLVMGetPointerAddressSpace(type) != Symbols.SHARED_SPACE
                    || Attributes.get(kernel, i + 1, "byval") != null
                    || Attributes.get(kernel, i + 1, "byref") != null) {
                rewrite.keep(i);
                continue;
            }
            if (!shared.isEmpty()) {
                rewrite.addWithoutAttributes(i, LLVMInt32TypeInContext(context));
            }
            shared.add(i);
            var promised = Attributes.get(kernel, i + 1, "align");
            alignment = Math.max(alignment, promised == null ? 1 : LLVMGetEnumAttributeValue(promised));
        }
        if (shared.isEmpty() || LLVMIsFunctionVarArg(LLVMGlobalGetValueType(kernel)) != 0) {
            return kernel;
        }
        LLVMTypeRef int8 = LLVMInt8TypeInContext(context);
        LLVMValueRef start = LLVMAddGlobalInAddressSpace(
                LLVMGetGlobalParent(kernel), LLVMArrayType2(int8, 0), "shared_parameters", Symbols.SHARED_SPACE);
        LLVMSetAlignment(start, Math.clamp(alignment, 1, 1 << 30));
        LLVMValueRef fresh = rewrite.moveBody();
        LLVMReplaceAllUsesWith(LLVMGetParam(kernel, shared.getFirst()), start);
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
        try (var memory = new NativeMemory()) {
            LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(fresh)));
            for (int old : shared.subList(1, shared.size())) {
                var offset = memory.pointers(List.of(LLVMGetParam(fresh, old - 1)));
                LLVMReplaceAllUsesWith(LLVMGetParam(kernel, old), LLVMBuildGEP2(builder, int8, start, offset, 1, ""));
            }
        } finally {
            LLVMDisposeBuilder(builder);
        }
        rewrite.finish(fresh);
        return fresh;
    }
}
