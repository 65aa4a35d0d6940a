package dev.kiln.llvm.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Backend;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.LlvmContext;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.link.Libraries;
import dev.kiln.llvm.link.Parser;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Stage;
import dev.kiln.target.StageListener;
import dev.kiln.target.TargetAttribute;
import java.util.ArrayList;
import java.util.List;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Owns the native state of one compile: its context, its module and the back end that it has borrowed. */
public final class Compilation implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final int level;
    private final LlvmContext context;
    private final List<KernelSignature> kernels = new ArrayList<>();
    private MachineSpec machine;
    private Backend backend;
    private @Nullable LLVMModuleRef module;
    private boolean ranPasses;

    Compilation(String name, MachineSpec machine, TargetAttribute attribute, CompileOptions options) {
        this.attribute = attribute;
        this.options = options;
        this.machine = machine;
        level = attribute.optLevel().orElse(options.optLevel());
        backend = Backend.borrow(machine, level);
        context = new LlvmContext(name);
    }

    public TargetAttribute attribute() {
        return attribute;
    }

    public CompileOptions options() {
        return options;
    }

    public int level() {
        return level;
    }

    public LlvmContext context() {
        return context;
    }

    Backend backend() {
        return backend;
    }

    public List<KernelSignature> kernels() {
        return kernels;
    }

    void parse(KernelModule source) {
        module = new Parser(context, backend).parseUserModule(source, options.lineInfo());
    }

    /** Goes on with the module's own text, edited. The context frees the old module. */
    void replace(String text) {
        module = new Parser(context, backend).parseText(text, "the module with its pointers mapped");
    }

    public LLVMModuleRef module() {
        if (module == null || !owner.equals(Thread.currentThread())) {
            throw new IllegalStateException(
                    "an IrModule can be used only in the hook that received it, until it is emitted");
        }
        return module;
    }

    public Libraries libraries() {
        return new Libraries(module(), context, backend, machine.features());
    }

    public void setFeatures(String features) {
        module();
        machine = machine.withFeatures(features);
        Backend next = Backend.borrow(machine, level);
        backend.close();
        backend = next;
    }

    public void runPasses(String passes) {
        runPasses(null, passes);
    }

    /** Runs passes on one function, or on the module if there is none. */
    public void runPasses(@Nullable LLVMValueRef function, String passes) {
        ranPasses = true;
        backend.runPasses(module(), function, passes, context);
    }

    void show(Stage stage) {
        StageListener listener = options.stageListeners().get(stage);
        if (listener != null) {
            listener.onStage(stage, attribute, Ir.text(module()));
        }
    }

    public byte[] emit(int fileType) {
        LLVMModuleRef emitted = module();
        StageListener listener = options.stageListeners().get(Stage.ISA);
        byte[] assembly = null;
        if (listener != null && fileType != LLVMAssemblyFile) {
            try (Backend second = Backend.borrow(machine, level)) {
                assembly = second.emit(LLVMCloneModule(emitted), LLVMAssemblyFile, context);
            }
        }
        module = null;
        byte[] code = backend.emit(emitted, fileType, context);
        context.check();
        if (listener != null) {
            listener.onStage(Stage.ISA, attribute, new String(assembly == null ? code : assembly, UTF_8));
        }
        return code;
    }

    @Override
    public void close() {
        try {
            if (module != null && ranPasses) {
                flushAnnotationCache(module);
            }
        } finally {
            module = null;
            context.close();
            backend.close();
        }
    }

    /**
     * LLVM 20's NVPTX passes cache annotations under the module's address, for the whole process, until code is
     * emitted. A later module at the same address would inherit them, so what was not emitted is emitted empty.
     */
    private void flushAnnotationCache(LLVMModuleRef unused) {
        LLVMStripModuleDebugInfo(unused);
        for (LLVMValueRef symbol : Ir.symbols(unused)) {
            if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage) {
                LLVMDeleteGlobal(symbol);
            } else if (Ir.isDefined(symbol)) {
                Symbols.internalize(symbol);
            }
        }
        for (var alias = LLVMGetFirstGlobalAlias(unused); alias != null; alias = LLVMGetNextGlobalAlias(alias)) {
            LLVMSetLinkage(alias, LLVMInternalLinkage);
        }
        context.takeErrors();
        try {
            backend.runPasses(unused, "globaldce", context);
            backend.emit(unused, LLVMAssemblyFile, context);
        } catch (CompileException ignored) {
            context.takeErrors();
        }
    }
}
