package dev.kiln.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Links only what a module needs from a library. The C API has no flag for that, but linkonce has the effect. */
final class Linker {
    private Linker() {}

    /** Consumes the library. Returns the symbols that it defined in the module, which are left linkonce. */
    static List<LLVMValueRef> linkNeeded(
            LLVMModuleRef module, LLVMModuleRef library, String name, LlvmContext context) {
        List<String> offered = new ArrayList<>();
        for (LLVMValueRef symbol : Ir.symbols(library)) {
            if (isOffered(symbol)) {
                LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
                LLVMSetComdat(symbol, (LLVMComdatRef) null);
                String symbolName = Ir.name(symbol);
                LLVMValueRef own = find(module, symbolName);
                if (own == null || !Ir.isDefined(own) || isLocal(own)) {
                    offered.add(symbolName);
                }
            }
        }
        List<String> aliases = new ArrayList<>();
        for (var alias = LLVMGetFirstGlobalAlias(library); alias != null; alias = LLVMGetNextGlobalAlias(alias)) {
            aliases.add(Ir.name(alias));
        }
        if (LLVMLinkModules2(module, library) != 0) {
            throw context.error("cannot link " + name + ": " + context.takeErrors());
        }
        for (String aliasName : aliases) {
            LLVMValueRef alias = LLVMGetNamedGlobalAlias(module, aliasName, Ir.length(aliasName));
            if (alias != null) {
                resolve(alias);
            }
        }
        List<LLVMValueRef> arrived = new ArrayList<>();
        for (String symbolName : offered) {
            LLVMValueRef symbol = find(module, symbolName);
            if (symbol != null && Ir.isDefined(symbol)) {
                arrived.add(symbol);
            }
        }
        return arrived;
    }

    /** Nothing is linked against a module with kernels, so an alias is only another name, which GPUs mostly lack. */
    static void resolveAliases(LLVMModuleRef module) {
        for (var alias = LLVMGetFirstGlobalAlias(module); alias != null; alias = LLVMGetNextGlobalAlias(alias)) {
            resolve(alias);
        }
    }

    private static void resolve(LLVMValueRef alias) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }

    /** Clang marks variables {@code dso_local}, and a linker refuses that in a shared object unless they are protected. */
    static void protectVariables(LLVMModuleRef module) {
        for (LLVMValueRef global : Ir.globals(module)) {
            if (isOffered(global) && LLVMGetVisibility(global) == LLVMDefaultVisibility) {
                LLVMSetVisibility(global, LLVMProtectedVisibility);
            }
        }
    }

    static boolean isOffered(LLVMValueRef symbol) {
        return Ir.isDefined(symbol) && !isLocal(symbol) && LLVMGetLinkage(symbol) != LLVMAppendingLinkage;
    }

    static void internalize(LLVMValueRef symbol) {
        LLVMSetComdat(symbol, (LLVMComdatRef) null);
        if (!isLocal(symbol)) {
            LLVMSetLinkage(symbol, LLVMInternalLinkage);
        }
    }

    private static boolean isLocal(LLVMValueRef symbol) {
        int linkage = LLVMGetLinkage(symbol);
        return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
    }

    private static @Nullable LLVMValueRef find(LLVMModuleRef module, String name) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        return function != null ? function : LLVMGetNamedGlobal(module, name);
    }
}
