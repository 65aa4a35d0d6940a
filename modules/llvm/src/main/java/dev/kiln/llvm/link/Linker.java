package dev.kiln.llvm.link;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMComdatRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Links only the needed part of a library. The C API lacks that flag, but linkonce linkage has its effect. */
final class Linker {
    private Linker() {}

    /** Consumes the library. Returns the symbols that it defined in the module, which are left linkonce. */
    static List<LLVMValueRef> linkNeeded(
            LLVMModuleRef module, LLVMModuleRef library, String name, LlvmContext context) {
        List<String> offered = new ArrayList<>();
        for (LLVMValueRef symbol : Ir.symbols(library)) {
            if (Symbols.isExported(symbol)) {
                LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
                LLVMSetComdat(symbol, (LLVMComdatRef) null);
                String symbolName = Ir.name(symbol);
                LLVMValueRef own = find(module, symbolName);
                if (own == null || !Ir.isDefined(own) || Symbols.isLocal(own)) {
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
                Symbols.resolveAlias(alias);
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

    private static @Nullable LLVMValueRef find(LLVMModuleRef module, String name) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        return function != null ? function : LLVMGetNamedGlobal(module, name);
    }
}
