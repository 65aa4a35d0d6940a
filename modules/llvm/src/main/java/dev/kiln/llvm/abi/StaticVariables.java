package dev.kiln.llvm.abi;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMTypeRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * Exports C++ variables of internal linkage, which are those at namespace scope that are {@code static} or {@code const}. CUDA
 * and HIP let the host find them, and the optimiser would remove or fold them.
 */
public final class StaticVariables {
    private static final int GLOBAL_SPACE = 1;
    private static final int CONSTANT_SPACE = 4;

    /** The smallest constant memory of any device. Tables that might have been folded away must not overflow it. */
    private static final long CONSTANT_BYTES = 1 << 16;

    private StaticVariables() {}

    /** To be called once the user's libraries are linked, since each may have its own variable of the same name. */
    public static void export(LLVMModuleRef module) {
        long constantBytes = 0;
        for (LLVMValueRef global : Ir.globals(module)) {
            if (Ir.isDefined(global) && space(global) == CONSTANT_SPACE) {
                constantBytes += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
            }
        }
        for (LLVMValueRef global : Ir.globals(module)) {
            boolean writable = LLVMIsGlobalConstant(global) == 0 || LLVMIsExternallyInitialized(global) != 0;
            if (isStatic(global) && (writable || (constantBytes <= CONSTANT_BYTES && holdsNumbers(global)))) {
                LLVMSetLinkage(global, LLVMExternalLinkage);
                LLVMSetVisibility(global, LLVMProtectedVisibility);
                LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
            }
        }
    }

    /** Returns whether this is a variable at namespace scope, in a device's memory, with internal linkage. */
    public static boolean isStatic(LLVMValueRef global) {
        return LLVMGetLinkage(global) == LLVMInternalLinkage
                && (space(global) == GLOBAL_SPACE || space(global) == CONSTANT_SPACE)
                && (Ir.name(global).startsWith("_ZL") || Ir.name(global).startsWith("_ZN"));
    }

    /** A table of addresses would keep alive what it points to, and an empty object such as threadIdx has no value. */
    private static boolean holdsNumbers(LLVMValueRef global) {
        for (LLVMTypeRef leaf : Ir.leaves(LLVMGlobalGetValueType(global))) {
            if (LLVMGetTypeKind(leaf) == LLVMPointerTypeKind) {
                return false;
            }
        }
        return LLVMIsUndef(LLVMGetInitializer(global)) == 0;
    }

    private static int space(LLVMValueRef global) {
        return LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    }
}
