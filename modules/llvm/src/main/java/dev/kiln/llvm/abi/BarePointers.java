package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.FunctionRewrite;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.target.MemRefType;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Passes each static memref as its aligned pointer alone, and folds the rest of its descriptor into the kernel. */
final class BarePointers {
    private BarePointers() {}

    /** Returns the parameters with each static memref made bare. */
    static List<Parameter> convention(List<Parameter> parameters) {
        List<Parameter> result = new ArrayList<>();
        for (Parameter parameter : parameters) {
            if (canBeBare(parameter)) {
                Parameter bare = Parameter.bareMemRef(parameter.memRef().orElseThrow());
                result.add(parameter.isReadOnly() ? bare.asReadOnly() : bare);
            } else {
                result.add(parameter);
            }
        }
        return result;
    }

    /** Rewrites a kernel that has these parameters so that it has their {@link #convention}. */
    static void rewrite(LLVMValueRef kernel, List<Parameter> parameters) {
        var rewrite = new FunctionRewrite(kernel);
        boolean changed = false;
        int first = 0;
        for (Parameter parameter : parameters) {
            if (canBeBare(parameter)) {
                foldDescriptor(kernel, first, parameter.memRef().orElseThrow());
                changed = true;
                rewrite.keep(first + 1);
            } else {
                for (int i = 0; i < parameter.nativeCount(); i++) {
                    rewrite.keep(first + i);
                }
            }
            first += parameter.nativeCount();
        }
        if (changed) {
            rewrite.finish(rewrite.moveBody());
        }
    }

    private static void foldDescriptor(LLVMValueRef kernel, int first, MemRefType type) {
        LLVMReplaceAllUsesWith(LLVMGetParam(kernel, first), LLVMGetParam(kernel, first + 1));
        // The aligned pointer now takes the allocated pointer's uses too, so these attributes may be false.
        for (String promise : List.of("readnone", "readonly", "writeonly", "nocapture")) {
            if (Attributes.get(kernel, first + 1, promise) == null
                    && Attributes.get(kernel, first + 1, "readnone") == null) {
                Attributes.remove(kernel, first + 2, promise);
            }
        }
        fold(kernel, first + 2, type.offset());
        for (int d = 0; d < type.rank(); d++) {
            fold(kernel, first + 3 + d, type.size(d));
            fold(kernel, first + 3 + type.rank() + d, type.stride(d));
        }
    }

    private static void fold(LLVMValueRef kernel, int index, long value) {
        LLVMValueRef parameter = LLVMGetParam(kernel, index);
        LLVMReplaceAllUsesWith(parameter, LLVMConstInt(LLVMTypeOf(parameter), value, 1));
    }

    private static boolean canBeBare(Parameter parameter) {
        return parameter.role() == Parameter.Role.MEMREF
                && parameter.memRef().orElseThrow().isStatic();
    }
}
