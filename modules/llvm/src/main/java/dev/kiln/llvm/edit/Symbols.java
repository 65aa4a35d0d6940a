package dev.kiln.llvm.edit;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.target.portable.IrAttributes;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** What a function or global variable is to the rest of the module: a kernel, shared memory, exported or local. */
public final class Symbols {

    /** The address space of a block's shared memory. */
    public static final int SHARED_SPACE = 3;

    private Symbols() {}

    public static boolean isKernel(LLVMValueRef function) {
        return Attributes.getString(function, IrAttributes.KERNEL) != null;
    }

    /** Shared memory that is only declared gets its size from the launch. */
    public static boolean isDynamicShared(LLVMValueRef symbol) {
        return !Ir.isDefined(symbol) && LLVMGetPointerAddressSpace(LLVMTypeOf(symbol)) == SHARED_SPACE;
    }

    /** Replaces each alias by what it names. Most GPUs have no aliases, and nothing links against a kernel's. */
    public static void resolveAliases(LLVMModuleRef module) {
        for (var alias = LLVMGetFirstGlobalAlias(module); alias != null; alias = LLVMGetNextGlobalAlias(alias)) {
            resolveAlias(alias);
        }
    }

    public static void resolveAlias(LLVMValueRef alias) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }

    /** Clang marks variables {@code dso_local}, and a linker refuses that in a shared object unless they are protected. */
    public static void protectVariables(LLVMModuleRef module) {
        for (LLVMValueRef global : Ir.globals(module)) {
            if (isExported(global) && LLVMGetVisibility(global) == LLVMDefaultVisibility) {
                LLVMSetVisibility(global, LLVMProtectedVisibility);
            }
        }
    }

    /** Returns whether a symbol is a definition that other modules can link against. */
    public static boolean isExported(LLVMValueRef symbol) {
        return Ir.isDefined(symbol) && !isLocal(symbol) && LLVMGetLinkage(symbol) != LLVMAppendingLinkage;
    }

    public static void internalize(LLVMValueRef symbol) {
        LLVMSetComdat(symbol, (LLVMComdatRef) null);
        if (!isLocal(symbol)) {
            LLVMSetLinkage(symbol, LLVMInternalLinkage);
        }
    }

    public static boolean isLocal(LLVMValueRef symbol) {
        int linkage = LLVMGetLinkage(symbol);
        return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
    }
}
