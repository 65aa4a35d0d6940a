package dev.kiln.llvm.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.StaticVariables;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.link.Parser;
import dev.kiln.target.KernelModule;
import dev.kiln.target.internal.SourcePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** The IR that a source compiler wrote, with its debug information. It lives for one call of {@link #edit}. */
public final class SourceModule {
    private final LLVMModuleRef module;

    private SourceModule(LLVMModuleRef module) {
        this.module = module;
    }

    /** Parses text or bitcode that states its own data layout, and runs the work on one of LLVM's threads. */
    public static <T> T edit(KernelModule ir, Function<SourceModule, T> work) {
        return LlvmThread.call(ir.name(), () -> {
            try (var context = new LlvmContext(ir.name())) {
                return work.apply(new SourceModule(Parser.parseCompilerOutput(context, ir)));
            }
        });
    }

    /** Returns the functions that have a kernel's calling convention. */
    public List<SourceKernel> kernels() {
        List<SourceKernel> kernels = new ArrayList<>();
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            int convention = LLVMGetFunctionCallConv(function);
            if (convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv) {
                kernels.add(new SourceKernel(function));
            }
        }
        return kernels;
    }

    /** Deletes a variable that nothing uses, and returns the symbol whose address it held. */
    public Optional<String> removeVariable(String name) {
        LLVMValueRef variable = LLVMGetNamedGlobal(module, name);
        if (variable == null || Ir.isUsed(variable)) {
            return Optional.empty();
        }
        Optional<String> held =
                Optional.ofNullable(LLVMGetInitializer(variable)).map(Ir::name);
        LLVMDeleteGlobal(variable);
        return held;
    }

    /** Replaces each 32-bit load of a variable by a call of a function that takes nothing. */
    public void replaceLoads(String variable, String function) {
        LLVMValueRef global = LLVMGetNamedGlobal(module, variable);
        if (global == null) {
            return;
        }
        var context = LLVMGetModuleContext(module);
        var type = Ir.functionType(LLVMInt32TypeInContext(context), List.of());
        var builder = LLVMCreateBuilderInContext(context);
        for (LLVMValueRef load : loads(global)) {
            if (Ir.same(LLVMTypeOf(load), LLVMGetReturnType(type))) {
                LLVMPositionBuilderBefore(builder, load);
                Ir.replace(load, Ir.call(builder, type, Ir.declare(module, function, type), List.of()));
            }
        }
        LLVMDisposeBuilder(builder);
    }

    /** Clang folds a {@code static __constant__} variable as if it were const, though the host may write it. */
    public void keepStaticVariablesWritable() {
        for (LLVMValueRef global : Ir.globals(module)) {
            if (StaticVariables.isStatic(global)
                    && !DebugNode.ofVariable(global).map(DebugNode::isConst).orElse(true)) {
                LLVMSetExternallyInitialized(global, 1);
            }
        }
    }

    /** Returns the line, in an accepted file, that uses a symbol which the module declares and does not define. */
    public Optional<SourceLine> useOfUndefined(String symbol, Predicate<String> acceptsFile) {
        return Optional.ofNullable(LLVMGetNamedFunction(module, symbol))
                .or(() -> Optional.ofNullable(LLVMGetNamedGlobal(module, symbol)))
                .filter(value -> !Ir.isDefined(value))
                .flatMap(value -> SourceLine.ofUse(value, acceptsFile));
    }

    public void dropDebugInfo() {
        LLVMStripModuleDebugInfo(module);
    }

    /** Drops the types and variables of the debug information, and gives the file of a source its folder. */
    public void keepOnlyLines(KernelModule source) {
        var options = LLVMCreatePassBuilderOptions();
        LLVMRunPasses(module, "strip-nonlinetable-debuginfo", null, options);
        LLVMDisposePassBuilderOptions(options);
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            DebugNode.ofFunction(function).ifPresent(node -> node.moveFile(source.name(), SourcePath.of(source)));
        }
    }

    /** Returns the module as bitcode or as text. */
    public byte[] write(boolean bitcode) {
        return bitcode
                ? Ir.bytes(LLVMWriteBitcodeToMemoryBuffer(module))
                : Ir.text(module).getBytes(UTF_8);
    }

    private static List<LLVMValueRef> loads(LLVMValueRef address) {
        List<LLVMValueRef> loads = new ArrayList<>();
        for (LLVMValueRef user : Ir.users(address)) {
            if (LLVMIsALoadInst(user) != null) {
                loads.add(user);
            } else if (LLVMIsAConstantExpr(user) != null && LLVMGetConstOpcode(user) == LLVMAddrSpaceCast) {
                loads.addAll(loads(user));
            }
        }
        return loads;
    }
}
