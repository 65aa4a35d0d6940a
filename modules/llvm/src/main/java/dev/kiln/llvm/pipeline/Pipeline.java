package dev.kiln.llvm.pipeline;

import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.abi.ByvalArguments;
import dev.kiln.llvm.abi.KernelParameters;
import dev.kiln.llvm.abi.Kernels;
import dev.kiln.llvm.abi.SharedMemoryArgument;
import dev.kiln.llvm.abi.StaticVariables;
import dev.kiln.llvm.compat.AddressSpaces;
import dev.kiln.llvm.converge.Hardware;
import dev.kiln.llvm.converge.Reconvergence;
import dev.kiln.llvm.converge.WaitingLoops;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Attributes;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.legalize.FastMath;
import dev.kiln.llvm.legalize.GenericPointers;
import dev.kiln.llvm.legalize.GlobalPointers;
import dev.kiln.llvm.legalize.NanPropagatingAtomics;
import dev.kiln.llvm.legalize.SaturatingConversions;
import dev.kiln.llvm.legalize.StackMemory;
import dev.kiln.llvm.legalize.UndefinedPhis;
import dev.kiln.llvm.link.ExpansionLinker;
import dev.kiln.llvm.tune.Tuner;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.LocalMemory;
import dev.kiln.target.internal.ModuleKeys;
import dev.kiln.target.internal.Replacement;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.StepTimer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** The steps that every LLVM target shares, in order. It runs on an LLVM thread. */
public final class Pipeline {
    private final TargetHooks hooks;
    private final KernelModule source;
    private final MachineSpec machine;
    private final Compilation compilation;
    private final IrModule view;
    private @Nullable LocalArrays localArrays;

    private Pipeline(TargetHooks hooks, KernelModule source, MachineSpec machine, Compilation compilation) {
        this.hooks = hooks;
        this.source = source;
        this.machine = machine;
        this.compilation = compilation;
        view = hooks.view(compilation);
    }

    public static Serialized run(
            TargetHooks hooks, KernelModule source, TargetAttribute attribute, CompileOptions options) {
        StepTimer timer = StepTimer.start(attribute, options);
        MachineSpec machine = hooks.machine(attribute);
        try (var compilation = new Compilation(source.name(), machine, attribute, options)) {
            var pipeline = new Pipeline(hooks, source, machine, compilation);
            compilation.parse(source);
            compilation.show(Stage.INPUT);
            timer.finished("parse");
            Tuner tuner = pipeline.link();
            compilation.show(Stage.LINKED);
            timer.finished("link");
            pipeline.optimize(tuner);
            if (pipeline.localArrays != null) {
                pipeline.localArrays.describe(compilation.kernels());
            }
            compilation.show(Stage.OPTIMIZED);
            timer.finished("optimize");
            Serialized code = options.format() == Format.OFFLOAD
                    ? Serialized.of(Format.OFFLOAD, Ir.bytes(LLVMWriteBitcodeToMemoryBuffer(compilation.module())))
                    : pipeline.emit();
            timer.finished("emit");
            return (code.kernels().isEmpty() ? code.withKernels(compilation.kernels()) : code)
                    .withWarnings(compilation.context().warnings());
        }
    }

    private Tuner link() {
        LLVMModuleRef module = compilation.module();
        CompileOptions options = compilation.options();
        compilation
                .kernels()
                .addAll(new Kernels(module, source, compilation.context()).prepare(machine, options.barePointers()));
        // A module of plain functions makes sense only as a library for later compiles.
        if (compilation.kernels().isEmpty()
                && (options.format() != Format.OFFLOAD
                        || Ir.definedFunctions(module).isEmpty())) {
            throw view.error((Ir.symbols(module).isEmpty() ? "it is empty, so " : "") + "it has no kernel."
                    + " Mark one with the function attribute \"kiln.kernel\", or with ptx_kernel or amdgpu_kernel");
        }
        if (watchesLocalMemory()) {
            localArrays = new LocalArrays(module);
        }
        if (!source.option(ModuleKeys.REPLACEMENTS).isEmpty()) {
            Replacement.attachedTo(source).forEach(compilation.libraries()::replace);
        }
        for (KernelModule library : userLibraries()) {
            compilation.libraries().linkUserLibrary(library);
        }
        dropUnusedFunctions(module);
        if (options.format() != Format.OFFLOAD) {
            StaticVariables.export(module);
        }
        hooks.instrument(view);
        SaturatingConversions.expand(module);
        if (NanPropagatingAtomics.areIn(module)) {
            try (var ir = new Editor(view)) {
                NanPropagatingAtomics.expand(ir);
            }
        }
        FastMath.apply(module, compilation.attribute().flag(TargetAttribute.FAST));
        var checks = new Checks(module, source.name(), hooks);
        checks.beforeLowering(machine);
        String definitions = hooks.portableDefinitions(compilation.attribute());
        var expansions = new ExpansionLinker(module, compilation.libraries());
        expansions.expandUsersCalls(definitions);
        var tuner = new Tuner(view, machine, compilation::runPasses);
        reconverge(module);
        tuner.beforeLowering();
        hooks.lower(view);
        retarget(module);
        view.linkDefinitions(definitions);
        if (expansions.linkMissing()) {
            compilation.libraries().linkDefinitions(definitions, view.undefinedSymbols());
        }
        expansions.inlineRemaining();
        hooks.linkLibraries(view);
        checks.afterLinking();
        StackMemory.adapt(module, machine, compilation.backend().allocaSpace());
        return tuner;
    }

    /** A CPU's stack is no slower than its other memory, and without the optimiser everything stays in memory. */
    private boolean watchesLocalMemory() {
        return machine.kernelConvention() != 0
                && compilation.level() > 0
                && !compilation.kernels().isEmpty()
                && compilation.kernels().getFirst().properties().containsKey(LocalMemory.PLACE);
    }

    /** Reconverges threads at barriers, ballots and shuffles. */
    private void reconverge(LLVMModuleRef module) {
        Set<PortableOperation> operations = hooks.target().portableOperations();
        // Threads can be kept together only where they can vote: a block through shared memory, and lanes by ballot.
        var hardware = new Hardware(
                !machine.has(MachineSpec.Trait.BARRIERS_FOR_LIVE_THREADS)
                        && operations.contains(PortableOperation.SHARED_MEMORY),
                !machine.has(MachineSpec.Trait.INDEPENDENT_LANES) && operations.contains(PortableOperation.SUBGROUP),
                machine.intrinsics());
        if (WaitingLoops.areMarked(module)) {
            try (var ir = new Editor(view)) {
                WaitingLoops.prune(ir, kernelFunctions(module));
            }
        }
        if (Reconvergence.isNeeded(module, hardware)) {
            // The inliner copies byval arguments to the stack, which must be where the back end has it.
            StackMemory.adapt(module, machine, compilation.backend().allocaSpace());
            // Hide the chip that the IR was written for from these passes. The target's hooks may still read it.
            Map<String, Map<String, String>> chips = takeChips(module);
            try (var ir = new Editor(view)) {
                new Reconvergence(ir, hardware, compilation::runPasses).run(kernelFunctions(module));
            }
            for (LLVMValueRef function : Ir.definedFunctions(module)) {
                chips.getOrDefault(Ir.name(function), Map.of())
                        .forEach((key, value) -> Attributes.setString(function, key, value));
            }
        }
        Reconvergence.removeHints(module);
    }

    private List<LLVMValueRef> kernelFunctions(LLVMModuleRef module) {
        List<LLVMValueRef> functions = new ArrayList<>();
        for (KernelSignature kernel : compilation.kernels()) {
            functions.add(LLVMGetNamedFunction(module, kernel.symbol()));
        }
        return functions;
    }

    private List<KernelModule> userLibraries() {
        List<KernelModule> libraries = new ArrayList<>(compilation.options().libraries());
        for (String file : compilation.attribute().values(TargetAttribute.LINK)) {
            libraries.add(KernelModule.read(Path.of(file)));
        }
        return libraries;
    }

    /** A function that no selected kernel calls must neither fail the compile nor pull in a library. */
    private void dropUnusedFunctions(LLVMModuleRef module) {
        boolean helpers = false;
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (!compilation.kernels().isEmpty() && !Symbols.isKernel(function)) {
                Symbols.internalize(function);
                helpers = true;
            }
        }
        if (helpers) {
            compilation.runPasses("globaldce");
        }
    }

    private static void retarget(LLVMModuleRef module) {
        takeChips(module);
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            // Any function may reach a barrier. The optimiser takes the mark off those that do not.
            Attributes.add(function, Attributes.FUNCTION, "convergent");
            if (Ir.name(function).isEmpty()) {
                Ir.setName(function, "unnamed");
            }
        }
    }

    /** Removes the attributes that name a chip, and returns them by function. */
    private static Map<String, Map<String, String>> takeChips(LLVMModuleRef module) {
        Map<String, Map<String, String>> taken = new HashMap<>();
        for (LLVMValueRef function : Ir.functions(module)) {
            for (String key : List.of("target-cpu", "target-features", "tune-cpu")) {
                String value = Attributes.getString(function, key);
                if (value != null) {
                    taken.computeIfAbsent(Ir.name(function), _ -> new HashMap<>())
                            .put(key, value);
                    Attributes.removeString(function, key);
                }
            }
        }
        return taken;
    }

    private void optimize(Tuner tuner) {
        LLVMModuleRef module = compilation.module();
        // The next hook may replace the kernels with wrappers, so record their readonly parameters first.
        markReadOnly(module);
        if (compilation.backend().allocaSpace() != 0) {
            markEntries(module);
        }
        hooks.beforeOptimizing(view);
        if (machine.globalSpace() != 0) {
            try (var ir = new Editor(view)) {
                GlobalPointers.move(ir, compilation.kernels(), machine.globalSpace());
            }
        }
        tuner.beforeOptimizing();
        compilation.runPasses(hooks.passes(view));
        tuner.afterOptimizing(hooks.portableDefinitions(compilation.attribute()));
        UndefinedPhis.define(module);
        new Checks(module, source.name(), hooks).afterOptimizing();
        markReadOnly(module);
    }

    private Serialized emit() {
        if (machine.has(MachineSpec.Trait.SHARED_MEMORY_ARGUMENT)) {
            try (var ir = new Editor(view)) {
                SharedMemoryArgument.add(ir);
            }
        }
        if (machine.has(MachineSpec.Trait.BYVAL_ARGUMENTS)) {
            try (var ir = new Editor(view)) {
                ByvalArguments.apply(ir);
            }
        }
        if (machine.genericSpace() != 0) {
            try (var ir = new Editor(view)) {
                GenericPointers.separate(ir, machine);
            }
            compilation.replace(AddressSpaces.renumber(view.text(), source.name(), GenericPointers.spaces(machine)));
        }
        return hooks.emit(view);
    }

    /** Marks kernels norecurse, so that a back end with a private stack can give it a fixed size. */
    private static void markEntries(LLVMModuleRef module) {
        for (LLVMValueRef function : Ir.definedFunctions(module)) {
            if (!Ir.isUsed(function) && Symbols.isKernel(function)) {
                Attributes.add(function, Attributes.FUNCTION, "norecurse");
            }
        }
    }

    private void markReadOnly(LLVMModuleRef module) {
        List<KernelSignature> kernels = compilation.kernels();
        for (int i = 0; i < kernels.size(); i++) {
            KernelSignature kernel = kernels.get(i);
            LLVMValueRef function = LLVMGetNamedFunction(module, kernel.symbol());
            if (function != null && Symbols.isKernel(function)) {
                var parameters = KernelParameters.withReadOnly(kernel.parameters(), function);
                kernels.set(i, Kernels.withParameters(kernel, kernel.symbol(), parameters));
            }
        }
    }
}
