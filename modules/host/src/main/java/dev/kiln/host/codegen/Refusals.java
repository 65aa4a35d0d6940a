package dev.kiln.host.codegen;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.host.abi.HostAbi;
import dev.kiln.llvm.edit.Code;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.*;

/** Refuses, by name and all at once, what the host cannot run. In this process any C library name would resolve. */
final class Refusals {
    private static final int MAX_FAULTS = 20;
    private static final int PAGE_BYTES = 4096;
    /** Code reaches its data by 32-bit offsets. */
    private static final long MAX_GLOBAL_BYTES = 1 << 30;
    /** Intrinsics that would reach the JVM's own registers, stack or threads. */
    private static final List<String> INTRINSICS = List.of(
            "llvm.nvvm.",
            "llvm.amdgcn.",
            "llvm.eh.",
            "llvm.coro.",
            "llvm.read_register",
            "llvm.write_register",
            "llvm.set.",
            "llvm.reset.");

    private final Editor ir;
    private final Set<Diagnostic> faults = new LinkedHashSet<>();
    private long globalBytes;

    private Refusals(Editor ir) {
        this.ir = ir;
    }

    static void check(Editor ir) {
        var refusals = new Refusals(ir);
        for (LLVMValueRef global : Ir.globals(ir.module)) {
            refusals.checkGlobal(global);
        }
        for (LLVMValueRef function : Ir.functions(ir.module)) {
            if (Ir.isDefined(function)) {
                refusals.checkBody(function);
            } else if (Ir.isUsed(function)) {
                refusals.checkDeclaration(function);
            }
        }
        if (LLVMGetFirstGlobalIFunc(ir.module) != null) {
            refusals.fault("the host cannot run the ifunc " + Ir.name(LLVMGetFirstGlobalIFunc(ir.module))
                    + ". Call a function directly");
        }
        if (!refusals.faults.isEmpty()) {
            throw new CompileException(new ArrayList<>(refusals.faults));
        }
        // Assembly outside functions is for the vendor's assembler, and nothing that is left can refer to it.
        LLVMSetModuleInlineAsm2(ir.module, "", 0);
    }

    private void checkGlobal(LLVMValueRef global) {
        if (LLVMIsThreadLocal(global) != 0) {
            fault("variable " + Ir.name(global) + " is thread_local, which the host cannot run. Use a local variable");
        } else if (!Ir.isDefined(global) && Ir.isUsed(global) && !SharedMemory.holds(global)) {
            undefined("variable", global);
        } else if (LLVMGetAlignment(global) > PAGE_BYTES) {
            fault("variable " + Ir.name(global) + " is aligned to more than the host's " + PAGE_BYTES
                    + " bytes. Ask for less");
        } else if (Ir.isDefined(global) && !SharedMemory.holds(global)) {
            long bytes = ir.sizeOf(LLVMGlobalGetValueType(global));
            if (Long.compareUnsigned(bytes, MAX_GLOBAL_BYTES - globalBytes) > 0) {
                fault("variable " + Ir.name(global)
                        + " takes the module's globals past the host's 1 GiB. Use a buffer");
            } else {
                globalBytes += bytes;
            }
        }
    }

    private void checkDeclaration(LLVMValueRef function) {
        String name = Ir.name(function);
        if (Builtins.definitionOf(name) != null || name.startsWith(HostAbi.MARKER)) {
            return;
        }
        if (!name.startsWith("llvm.")) {
            undefined("function", function);
        }
        for (String prefix : INTRINSICS) {
            if (name.startsWith(prefix)) {
                fault("the host cannot run " + name + usedBy(function)
                        + ". Use the portable kiln.* operations, or run the kernel on its GPU");
            }
        }
    }

    private void checkBody(LLVMValueRef function) {
        for (LLVMValueRef instruction : Code.instructions(function)) {
            switch (LLVMGetInstructionOpcode(instruction)) {
                case LLVMCall -> {
                    if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) != null) {
                        checkAssembly(function, instruction);
                    }
                }
                case LLVMInvoke, LLVMCallBr, LLVMIndirectBr ->
                    fault(Ir.name(function) + " has an invoke, callbr or indirectbr, which the host cannot run."
                            + " Compile it without exceptions and computed gotos");
                default -> {}
            }
        }
    }

    private void checkAssembly(LLVMValueRef function, LLVMValueRef call) {
        String text = Ir.inlineAssembly(LLVMGetCalledValue(call));
        // The empty statement only holds the optimiser back.
        if (text.isBlank() && LLVMTypeOf(call).equals(ir.nothing)) {
            LLVMInstructionEraseFromParent(call);
        } else {
            fault("the host cannot run inline assembly such as inline PTX, and " + Ir.name(function) + " has \""
                    + Messages.shorten(text.strip().replaceAll("\\s+", " "))
                    + "\". Use LLVM's own instructions, or run the kernel on its GPU");
        }
    }

    private void undefined(String kind, LLVMValueRef symbol) {
        fault(kind + " " + Ir.name(symbol) + usedBy(symbol)
                + " is undefined on target host. Define it, or link a library that does");
    }

    private static String usedBy(LLVMValueRef symbol) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(symbol));
        return LLVMIsAInstruction(user) == null ? "" : " (used in " + Ir.name(Ir.parent(user)) + ")";
    }

    private void fault(String message) {
        if (faults.size() < MAX_FAULTS) {
            faults.addAll(ir.error(message).diagnostics());
        }
    }
}
