package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import java.util.List;
import org.bytedeco.llvm.LLVM.*;

/** Takes what belongs to a GPU off a module's functions and globals, and moves their names out of our way. */
final class Preparation {
    private static final String FUNCTION_PREFIX = "kiln.function.";
    private static final List<String> DROPPED = List.of(
            "memory",
            "speculatable",
            "willreturn",
            "mustprogress",
            "nosync",
            "nofree",
            "convergent",
            "noduplicate",
            "noinline",
            "alwaysinline",
            "optnone",
            "naked",
            "ssp",
            "sspstrong",
            "sspreq");

    private Preparation() {}

    static void run(Editor ir) {
        for (var alias = LLVMGetFirstGlobalAlias(ir.module); alias != null; alias = LLVMGetNextGlobalAlias(alias)) {
            LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
            LLVMSetLinkage(alias, LLVMInternalLinkage);
            Ir.setName(alias, FUNCTION_PREFIX + Ir.name(alias));
        }
        for (LLVMValueRef global : Ir.globals(ir.module)) {
            prepareGlobal(global);
        }
        for (LLVMValueRef function : Ir.definedFunctions(ir.module)) {
            Ir.setName(function, FUNCTION_PREFIX + Ir.name(function));
            LLVMSetLinkage(function, LLVMInternalLinkage);
            LLVMSetComdat(function, null);
            LLVMSetSection(function, "");
            LLVMSetFunctionCallConv(function, LLVMCCallConv);
            dropAttributes(function);
            for (LLVMValueRef instruction : Code.instructions(function)) {
                prepareInstruction(instruction);
            }
        }
    }

    /** Returns a function's name as the user wrote it. */
    static String sourceName(LLVMValueRef function) {
        return Ir.name(function).replace(FUNCTION_PREFIX, "");
    }

    private static void prepareGlobal(LLVMValueRef global) {
        String name = Ir.name(global);
        if (name.equals("llvm.used") || name.equals("llvm.compiler.used")) {
            LLVMDeleteGlobal(global);
        } else if (!name.startsWith("llvm.")) {
            Ir.setName(global, HostAbi.GLOBAL_PREFIX + name);
            LLVMSetComdat(global, null);
            LLVMSetSection(global, "");
            int linkage = LLVMGetLinkage(global);
            if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage) {
                LLVMSetLinkage(global, LLVMExternalLinkage);
                LLVMSetVisibility(global, LLVMDefaultVisibility);
            }
        }
    }

    private static void prepareInstruction(LLVMValueRef instruction) {
        switch (LLVMGetInstructionOpcode(instruction)) {
            case LLVMCall -> {
                LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
                LLVMSetTailCall(instruction, 0);
                if (LLVMGetCallSiteAttributeCount(instruction, Attributes.FUNCTION) > 0) {
                    for (String name : DROPPED) {
                        LLVMRemoveCallSiteEnumAttribute(instruction, Attributes.FUNCTION, Attributes.kind(name));
                    }
                }
            }
            // The CPU's back end takes a scope that it does not know for a single thread's.
            case LLVMFence, LLVMAtomicRMW, LLVMAtomicCmpXchg -> LLVMSetAtomicSingleThread(instruction, 0);
            case LLVMLoad, LLVMStore -> {
                if (LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) {
                    LLVMSetAtomicSingleThread(instruction, 0);
                }
            }
            default -> {}
        }
    }

    /** A promise such as memory(none) or willreturn stops being true once indices are loads and traps unwind. */
    private static void dropAttributes(LLVMValueRef function) {
        for (String name : DROPPED) {
            Attributes.remove(function, Attributes.FUNCTION, name);
        }
        for (String key : Attributes.strings(function).keySet()) {
            Attributes.removeString(function, key);
        }
    }
}
