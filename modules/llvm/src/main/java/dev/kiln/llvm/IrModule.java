package dev.kiln.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.*;

import dev.kiln.llvm.abi.Kernels;
import dev.kiln.llvm.edit.Metadata;
import dev.kiln.llvm.edit.Symbols;
import dev.kiln.llvm.internal.Ir;
import dev.kiln.llvm.legalize.Atomics;
import dev.kiln.llvm.legalize.Initializers;
import dev.kiln.llvm.legalize.MathCalls;
import dev.kiln.llvm.legalize.RareOperations;
import dev.kiln.llvm.legalize.StackMemory;
import dev.kiln.llvm.link.ExpansionLinker;
import dev.kiln.llvm.link.ReflectCalls;
import dev.kiln.llvm.pipeline.Compilation;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/**
 * The module that is being compiled, as the hooks of an {@link LlvmTarget} see it. It belongs to the compile: using it
 * from another thread, or after the compile, is an {@link IllegalStateException}.
 */
public final class IrModule {
    private final Compilation compilation;

    IrModule(Compilation compilation) {
        this.compilation = compilation;
    }

    /** Returns what is being compiled for. */
    public TargetAttribute target() {
        return compilation.attribute();
    }

    /** Returns the options. */
    public CompileOptions options() {
        return compilation.options();
    }

    /** Returns the optimisation level: the target's, or else the options'. */
    public int optLevel() {
        return compilation.level();
    }

    /** Returns the kernel table so far. Launch bounds in any spelling are among each kernel's properties. */
    public List<KernelSignature> kernels() {
        return List.copyOf(compilation.kernels());
    }

    /** Gives a kernel another symbol, for a back end that cannot spell its own. Its source name stays. */
    public void renameKernel(String symbol, String wanted) {
        LLVMValueRef function = LLVMGetNamedFunction(ref(), symbol);
        List<KernelSignature> kernels = compilation.kernels();
        for (int i = 0; i < kernels.size() && function != null; i++) {
            if (kernels.get(i).symbol().equals(symbol)) {
                Ir.setName(function, wanted);
                kernels.set(
                        i,
                        Kernels.withParameters(
                                kernels.get(i),
                                Ir.name(function),
                                kernels.get(i).parameters()));
                return;
            }
        }
        throw new IllegalArgumentException(symbol + " is not a kernel");
    }

    /**
     * Respells the module's own functions and variables, dynamic shared memory included. A name that is taken gets a
     * number. Kernels are left to {@link #renameKernel}.
     */
    public void renameSymbols(UnaryOperator<String> spelling) {
        for (LLVMValueRef symbol : Ir.symbols(ref())) {
            String name = Ir.name(symbol);
            String wanted = name.startsWith("llvm.") ? name : spelling.apply(name);
            if (!wanted.equals(name)
                    && (Ir.isDefined(symbol) || Symbols.isDynamicShared(symbol))
                    && (LLVMIsAFunction(symbol) == null || !Symbols.isKernel(symbol))) {
                Ir.setName(symbol, wanted);
            }
        }
    }

    /** Adds properties to the kernel at this place in {@link #kernels}. */
    public void addKernelProperties(int index, Map<String, String> properties) {
        List<KernelSignature> kernels = compilation.kernels();
        kernels.set(index, kernels.get(index).withProperties(properties));
    }

    /** Returns the function of this name, which must exist when it is used. */
    public IrFunction function(String symbol) {
        return new IrFunction(this, symbol);
    }

    /** Returns the functions that have a body. */
    public List<IrFunction> definedFunctions() {
        List<IrFunction> functions = new ArrayList<>();
        for (LLVMValueRef function : Ir.definedFunctions(ref())) {
            functions.add(function(Ir.name(function)));
        }
        return functions;
    }

    /** Returns the functions, intrinsics too, and variables that are used but not defined. */
    public SortedSet<String> undefinedSymbols() {
        SortedSet<String> names = new TreeSet<>();
        for (LLVMValueRef symbol : Ir.symbols(ref())) {
            if (!Ir.isDefined(symbol) && Ir.isUsed(symbol) && !Symbols.isDynamicShared(symbol)) {
                names.add(Ir.name(symbol));
            }
        }
        return names;
    }

    /** Returns whether a function may loop. One whose every branch goes forward in its text does not. */
    public boolean mayLoop() {
        for (LLVMValueRef function : Ir.definedFunctions(ref())) {
            if (Ir.branchesBack(function)) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a function has an {@code alloca} of unknown size, or one outside its entry block. */
    public boolean hasDynamicAlloca() {
        return StackMemory.isDynamic(ref());
    }

    /** Returns the text of each piece of inline assembly in a function. */
    public List<String> inlineAssembly() {
        List<String> pieces = new ArrayList<>();
        for (LLVMValueRef function : Ir.definedFunctions(ref())) {
            for (LLVMValueRef call : Ir.instructions(function, LLVMCall)) {
                if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)) != null) {
                    pieces.add(Ir.inlineAssembly(LLVMGetCalledValue(call)));
                }
            }
        }
        return pieces;
    }

    /**
     * Links what the module needs from the plug-in's own IR text. Parsed text is kept between compiles. A definition of
     * a portable operation that has a default, such as {@code kiln.fault.claim}, replaces the module's.
     */
    public void linkDefinitions(String ir) {
        Set<String> wanted = new HashSet<>(undefinedSymbols());
        wanted.addAll(new ExpansionLinker(ref(), compilation.libraries()).replaceable());
        compilation.libraries().linkDefinitions(ir, wanted);
    }

    /** Links what the module needs from a vendor's bitcode file. What was read is kept between compiles. */
    public void linkLibrary(Path bitcode) {
        compilation.libraries().linkVendorFile(bitcode, undefinedSymbols(), ReflectCalls.NONE);
    }

    /** Links from a vendor's file with its {@linkplain #foldQueries queries} answered, which is then not done again. */
    public void linkLibrary(Path bitcode, String query, Map<String, Integer> answers) {
        compilation.libraries().linkVendorFile(bitcode, undefinedSymbols(), new ReflectCalls(query, answers));
    }

    /**
     * Turns {@code frem} and the intrinsics for sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, exp, exp2,
     * exp10, log, log2, log10, pow, powi and ldexp into calls, lane by lane.
     *
     * @param names takes one of those words, or "fmod", and F32 or F64; gives the function to call, or "" for none
     */
    public void mapMath(BiFunction<String, ElementType, String> names) {
        MathCalls.map(ref(), names);
    }

    /**
     * Renames the {@code syncscope} of each atomic and fence, since each back end knows only its own names. One that is
     * not among the keys becomes the whole system, which is never wrong.
     */
    public void mapSyncScopes(Map<String, String> names) {
        Atomics.mapScopes(ref(), names);
    }

    /**
     * Puts fences around each ordered {@code atomicrmw} and {@code cmpxchg}, for a back end that makes them all relaxed.
     *
     * @param blockScope the scope of the fences for an atomic on shared memory
     * @param widestScope the scope that the back end's atomics have where the IR asks for the whole system
     */
    public void fenceAtomics(String blockScope, String widestScope) {
        Atomics.fence(ref(), blockScope, widestScope);
    }

    /**
     * For a back end that knows only the usual types and operations, to be called after optimising. Rewrites {@code
     * canonicalize}, {@code minimumnum}, {@code maximumnum}, conversions of {@code i128} and initial values with
     * padded vectors; refuses parameters such as {@code i256} and {@code fp128}.
     */
    public void expandRareOperations() {
        RareOperations.expand(ref(), compilation.context());
        Initializers.flatten(ref(), compilation.context());
    }

    /** Makes the users of a function, if there is one, use another of the same type, which may be an intrinsic. */
    public void redirectCalls(String from, String to) {
        LLVMValueRef old = LLVMGetNamedFunction(ref(), from);
        if (old != null && !from.equals(to)) {
            LLVMReplaceAllUsesWith(old, Ir.declare(ref(), to, LLVMGlobalGetValueType(old)));
        }
    }

    /** Replaces each call of an integer function whose one argument is a constant string by its answer, or 0. */
    public void foldQueries(String function, Map<String, Integer> answers) {
        new ReflectCalls(function, answers).fold(ref());
    }

    /** Returns, by symbol, the keys of each defined function that has {@linkplain IrFunction#annotate annotations}. */
    public Map<String, Set<String>> annotationKeys(String list) {
        Map<Long, Map<String, Long>> byAddress = Metadata.annotations(ref(), list);
        Map<String, Set<String>> keys = new HashMap<>();
        for (LLVMValueRef function : Ir.definedFunctions(ref())) {
            Map<String, Long> own = byAddress.get(function.address());
            if (own != null) {
                keys.put(Ir.name(function), own.keySet());
            }
        }
        return keys;
    }

    /** Returns an integer module flag. */
    public OptionalInt moduleFlag(String key) {
        return Metadata.flag(ref(), key);
    }

    /** Sets an integer module flag, over any that the IR has. */
    public void setModuleFlag(String key, int value) {
        Metadata.setFlag(ref(), key, value);
    }

    /** Removes debug info, and returns whether there was any. */
    public boolean stripDebugInfo() {
        return LLVMStripModuleDebugInfo(ref()) != 0;
    }

    /** Changes the back end's features from here on, for those that depend on what the module uses. */
    public void setFeatures(String features) {
        compilation.setFeatures(features);
    }

    /** Runs passes, written as for {@code opt -passes}. */
    public void runPasses(String passes) {
        compilation.runPasses(passes);
    }

    /** Adds a warning to the result. */
    public void warn(String message) {
        compilation.context().warn(message);
    }

    /** Makes, for the caller to throw, an error that carries the module's name. */
    public CompileException error(String message) {
        return compilation.context().error(message);
    }

    /** Returns the IR as text. */
    public String text() {
        return Ir.text(ref());
    }

    /** Generates assembly. Generating code uses the module up, so it is the last thing to do. */
    public String emitAssembly() {
        return new String(compilation.emit(LLVMAssemblyFile), UTF_8);
    }

    /** Generates an object file. Generating code uses the module up, so it is the last thing to do. */
    public byte[] emitObject() {
        return compilation.emit(LLVMObjectFile);
    }

    /** Returns the {@code LLVMModuleRef}, for a plug-in that calls LLVM's C API itself. The compile still owns it. */
    public long nativeHandle() {
        return ref().address();
    }

    LLVMModuleRef ref() {
        return compilation.module();
    }
}
