package dev.kiln.llvm.pipeline;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.internal.Messages;
import dev.kiln.llvm.legalize.MathCalls;
import dev.kiln.llvm.link.SourceLines;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.portable.Operation;
import dev.kiln.target.portable.Overload;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Refuses, by name and all at once, what LLVM would crash on, or would compile to something else in silence. */
final class Checks {
    private static final int MAX_FAULTS = 20;
    private static final Set<String> BACK_ENDS = Set.of(
            "nvvm",
            "amdgcn",
            "r600",
            "x86",
            "aarch64",
            "arm",
            "riscv",
            "ppc",
            "s390",
            "wasm",
            "spv",
            "dx",
            "bpf",
            "hexagon",
            "mips",
            "loongarch",
            "ve",
            "xcore");

    private final LLVMModuleRef module;
    private final String place;
    private final TargetHooks hooks;
    private final Target target;
    private final List<Diagnostic> faults = new ArrayList<>();

    Checks(LLVMModuleRef module, String place, TargetHooks hooks) {
        this.module = module;
        this.place = place;
        this.hooks = hooks;
        target = hooks.target();
    }

    /** Checks the intrinsics and portable operations that the user's code calls. */
    void beforeLowering(MachineSpec machine) {
        for (LLVMValueRef function : Ir.functions(module)) {
            if (!Ir.isDefined(function) && Ir.isUsed(function)) {
                String name = Ir.name(function);
                if (name.startsWith("llvm.")) {
                    intrinsic(function, name, machine);
                } else if (name.startsWith(Operation.PREFIX)) {
                    portable(function, name);
                }
            }
        }
        for (LLVMValueRef global : Ir.globals(module)) {
            global(global);
        }
        LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module);
        if (ifunc != null) {
            fault(
                    ifunc,
                    Ir.name(ifunc)
                            + " is an ifunc, which no device's loader resolves. Call a function, or a pointer to one");
        }
        if (!target.portableOperations().contains(PortableOperation.ATOMICS)) {
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                if (!Ir.instructions(function, LLVMAtomicRMW).isEmpty()
                        || !Ir.instructions(function, LLVMAtomicCmpXchg).isEmpty()) {
                    require(PortableOperation.ATOMICS, function);
                }
            }
        }
        throwAny();
    }

    /** A call that disagrees with its callee is valid IR, and the optimiser deletes it with all that follows. */
    void afterLinking() {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            for (LLVMValueRef call : Ir.calls(function)) {
                if (!Ir.same(LLVMGetCalledFunctionType(call), LLVMGlobalGetValueType(function))) {
                    fault(
                            function,
                            Ir.name(Ir.parent(call)) + " calls " + Ir.name(function) + " as '"
                                    + Ir.text(LLVMGetCalledFunctionType(call)) + "', but it is defined as '"
                                    + Ir.text(LLVMGlobalGetValueType(function)) + "'. Correct the declaration");
                    break;
                }
                LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
            }
        }
        throwAny();
    }

    void afterOptimizing() {
        for (LLVMValueRef symbol : Ir.symbols(module)) {
            if (Ir.isDefined(symbol) || !Ir.isUsed(symbol) || Symbols.isDynamicShared(symbol)) {
                continue;
            }
            String name = Ir.name(symbol);
            if (name.startsWith("llvm.") && LLVMIsAFunction(symbol) != null && LLVMGetIntrinsicID(symbol) == 0) {
                fault(
                        symbol,
                        name + usedBy(symbol) + " comes from a library, and is not an intrinsic of LLVM "
                                + Llvm.MAJOR_VERSION
                                + ". Name an older toolkit, or do without the function that uses it");
            } else if (!name.startsWith("llvm.") && !hooks.provides(name)) {
                fault(
                        symbol,
                        (LLVMIsAFunction(symbol) != null ? "function " : "variable ") + name + usedBy(symbol)
                                + " is undefined on target " + target.id()
                                + ". Define it, or link a library that does");
            }
        }
        throwAny();
    }

    private void intrinsic(LLVMValueRef function, String name, MachineSpec machine) {
        String group = MathCalls.operation(name);
        if (BACK_ENDS.contains(group) && !machine.intrinsics().contains(group)) {
            fault(
                    function,
                    name + usedBy(function) + " is an intrinsic of another back end, which target " + target.id()
                            + " cannot compile. Compile for that vendor, or use the portable kiln.* operations");
        } else if (LLVMGetIntrinsicID(function) == 0) {
            fault(
                    function,
                    name + usedBy(function) + " is not an intrinsic of LLVM " + Llvm.MAJOR_VERSION
                            + ". Check its name, or produce the IR for an older LLVM");
        } else if (group.equals("frameaddress")) {
            fault(function, name + usedBy(function) + " has no meaning in a kernel. Take the address of an alloca");
        } else if (MathCalls.TRANSCENDENTAL.contains(group)) {
            require(PortableOperation.MATH, function);
        }
    }

    private void portable(LLVMValueRef function, String name) {
        Overload overload = Operation.find(name);
        PortableOperation group = overload == null ? null : overload.operation().group();
        if (overload == null || group == null) {
            List<String> names = Operation.allOverloads().stream()
                    .filter(known -> known.operation().group() != null)
                    .map(Overload::symbol)
                    .toList();
            fault(
                    function,
                    name + usedBy(function) + " is not a portable operation." + Suggestions.didYouMean(name, names)
                            + " They are: " + String.join(", ", names));
        } else if (!Ir.text(LLVMGlobalGetValueType(function)).equals(overload.type())) {
            fault(
                    function,
                    name + " is declared as '" + Ir.text(LLVMGlobalGetValueType(function)) + "'. Declare it as '"
                            + overload.type() + "'");
        } else {
            require(group, function);
        }
    }

    private void global(LLVMValueRef global) {
        String name = Ir.name(global);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == Symbols.SHARED_SPACE && Ir.isUsed(global)) {
            require(
                    Symbols.isDynamicShared(global)
                            ? PortableOperation.DYNAMIC_SHARED_MEMORY
                            : PortableOperation.SHARED_MEMORY,
                    global);
            if (Ir.isDefined(global) && LLVMIsUndef(LLVMGetInitializer(global)) == 0) {
                fault(
                        global,
                        "shared variable " + name + " has an initial value, which a GPU cannot give it."
                                + " Make it undef, and store the value in the kernel");
            }
        } else if ((name.equals("llvm.global_ctors") || name.equals("llvm.global_dtors"))
                && Ir.isDefined(global)
                && LLVMIsNull(LLVMGetInitializer(global)) == 0) {
            fault(
                    global,
                    name + " lists functions that nothing would run on a device. Give the globals constant values");
        }
    }

    private void require(PortableOperation group, LLVMValueRef symbol) {
        if (!target.portableOperations().contains(group)) {
            fault(
                    symbol,
                    Ir.name(symbol) + " needs the portable operations '" + group + "', which target " + target.id()
                            + " does not support. Do without them, or use another target");
        }
    }

    private static String usedBy(LLVMValueRef symbol) {
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(symbol));
        return LLVMIsAInstruction(user) == null ? "" : ", used in " + Ir.name(Ir.parent(user)) + ",";
    }

    private void fault(LLVMValueRef symbol, String message) {
        if (faults.size() < MAX_FAULTS) {
            var error = Diagnostic.error(message.length() > 2000 ? Messages.shorten(message) : message);
            faults.add(SourceLines.at(error, place, symbol));
        }
    }

    private void throwAny() {
        if (!faults.isEmpty()) {
            throw new CompileException(faults);
        }
    }
}
