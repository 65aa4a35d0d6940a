package dev.kiln.llvm.backport;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import java.util.List;
import java.util.function.Function;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/**
 * Replaces calls of newer intrinsics. It runs before the verifier, since LLVM 20 knows some of their names with other
 * parameters. A call that is malformed stays, for the verifier or the check of intrinsics to report.
 */
public final class Backports {
    private static final String NVVM = "llvm.nvvm.";
    private static final String AMDGCN = "llvm.amdgcn.";

    private Backports() {}

    /** Rewrites a module that was parsed from this text, or from bitcode if that is "", for the back end of this triple. */
    public static void apply(LLVMModuleRef module, String text, String triple, LlvmContext context) {
        LLVMBuilderRef builder = LLVMCreateBuilderInContext(context.ref());
        try {
            replaceCalls(
                    module,
                    "llvm.",
                    builder,
                    name -> isKnown("llvm." + name, module) ? null : NewerOperations.replacementOf(name, builder));
            if (triple.startsWith("nvptx")) {
                replaceCalls(module, NVVM, builder, name -> {
                    InlineAssembly.Writer writer = writerOf(name, module);
                    return writer == null ? null : call -> InlineAssembly.replacing(call, writer, builder);
                });
                if (text.contains("addrspace(" + TensorMemory.SPACE + ")")) {
                    TensorMemory.narrowAccesses(module, builder);
                }
                if (text.contains("addrspace(" + ClusterMemory.SPACE + ")")) {
                    new ClusterMemory(builder, context).rewrite(module);
                }
            } else if (triple.startsWith("amdgcn")) {
                replaceCalls(module, AMDGCN, builder, name -> BufferIntrinsics.replacementOf(name, builder));
            }
        } finally {
            LLVMDisposeBuilder(builder);
        }
    }

    private static InlineAssembly.@Nullable Writer writerOf(String name, LLVMModuleRef module) {
        InlineAssembly.Writer writer = AsyncInstructions.writerOf(name);
        if (writer != null || isKnown(NVVM + name, module)) {
            return writer;
        }
        if (name.startsWith("tcgen05.")) {
            return TensorMemory.writerOf(name);
        }
        return name.startsWith("mma.") ? MatrixInstructions.writerOf(name) : ScalarInstructions.writerOf(name);
    }

    private static boolean isKnown(String intrinsic, LLVMModuleRef module) {
        return LLVMGetIntrinsicID(LLVMGetNamedFunction(module, intrinsic)) != 0;
    }

    /** Builds what stands for one call, or returns null to leave the call. */
    interface Replacement {
        @Nullable
        LLVMValueRef build(LLVMValueRef call);
    }

    private static void replaceCalls(
            LLVMModuleRef module,
            String prefix,
            LLVMBuilderRef builder,
            Function<String, @Nullable Replacement> rules) {
        for (LLVMValueRef function : Ir.functions(module)) {
            String name = Ir.name(function);
            Replacement replacement = name.startsWith(prefix) ? rules.apply(name.substring(prefix.length())) : null;
            if (replacement == null) {
                continue;
            }
            List<LLVMValueRef> calls = Ir.calls(function);
            for (LLVMValueRef call : calls) {
                LLVMPositionBuilderBefore(builder, call);
                LLVMValueRef value = replacement.build(call);
                if (value != null) {
                    Ir.replace(call, value);
                }
            }
            if (!Ir.isUsed(function)) {
                LLVMDeleteFunction(function);
            }
        }
    }
}
