package dev.kiln.llvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.LlvmThread;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.llvm.pipeline.Compilation;
import dev.kiln.llvm.pipeline.Pipeline;
import dev.kiln.llvm.pipeline.TargetHooks;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Fingerprints;
import java.util.List;
import java.util.Set;

/**
 * A target whose code generator is one of LLVM's. The steps are fixed, and a plug-in fills in the hooks:
 *
 * <ol>
 *   <li>Parse, verify, and set the triple and layout of the {@link #machine}.
 *   <li>Find the kernels and their signatures, apply bare pointers, link the user's libraries, and {@link #instrument}.
 *   <li>Refuse other back ends' intrinsics, and portable operations that the target does not declare.
 *   <li>Expand the portable operations that have a default, unless the {@link #portableDefinitions} define them.
 *   <li>Work out which lanes each ballot and shuffle spans, and keep threads together where the machine cannot.
 *   <li>{@link #lower}, link the {@link #portableDefinitions}, then {@link #linkLibraries}.
 *   <li>{@link #beforeOptimizing}, run the {@link #passes}, and refuse what is undefined unless it {@link #provides} it.
 *   <li>Write bitcode for the offload format; or else apply the machine's conventions for pointers and arguments, and
 *       {@link #emit}.
 * </ol>
 *
 * <p>Hooks run on Kiln's own threads, for many compiles at once, so a target keeps no state of one compile in a field.
 */
public abstract class LlvmTarget implements Target {
    /** Loads nothing: LLVM is loaded by the first compile. */
    protected LlvmTarget() {}

    /** Describes the back end for a normalised attribute. */
    protected abstract Machine machine(TargetAttribute attribute);

    /** Returns IR text that defines the {@code kiln.*} functions which the target supports. They are inlined. */
    protected abstract String portableDefinitions(TargetAttribute attribute);

    /** Changes the user's code as it was written, before any pass has added, moved or dropped an access to memory. */
    protected void instrument(IrModule module) {}

    /** Changes the user's code before the target's own is linked: the place for {@link IrModule#mapMath}. */
    protected void lower(IrModule module) {}

    /** Links the vendor's libraries, if {@link IrModule#undefinedSymbols} calls for them. */
    protected void linkLibraries(IrModule module) {}

    /** Changes the whole linked module. */
    protected void beforeOptimizing(IrModule module) {}

    /** Returns the optimiser's passes for the linked module at its level, as for {@code opt -passes}. */
    protected String passes(IrModule module) {
        return module.optLevel() == 0 ? "default<O0>,globaldce" : "default<O" + module.optLevel() + ">";
    }

    /** Returns whether the device or its driver defines a symbol, so that the code may leave it undefined. */
    protected boolean provides(String symbol) {
        return false;
    }

    /** Generates assembly, or else an object file. A result with no kernel table gets the module's. */
    protected Serialized emit(IrModule module) {
        return module.options().format() == Format.ASSEMBLY
                ? Serialized.of(Format.ASSEMBLY, module.emitAssembly().getBytes(UTF_8))
                : Serialized.of(Format.BINARY, module.emitObject());
    }

    /** Runs the steps above. A target with an assembler or a linker overrides this, and calls it first. */
    @Override
    public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        return LlvmThread.call(module.name(), () -> Pipeline.run(new Hooks(), module, attribute, options));
    }

    /** Returns the keys that the shared steps read: {@code O} and {@code link}. A target adds its own. */
    @Override
    public List<TargetOption> options() {
        return List.of(
                TargetOption.key(TargetAttribute.OPT_LEVEL, "the optimisation level", "0", "1", "2", "3"),
                TargetOption.list(TargetAttribute.LINK, "a library of LLVM IR to link"));
    }

    /** Returns offload, assembly and binary. */
    @Override
    public Set<Format> formats() {
        return Set.of(Format.OFFLOAD, Format.ASSEMBLY, Format.BINARY);
    }

    /** Covers the plug-in, the shared steps and LLVM. A target adds its tools and libraries. */
    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return Fingerprints.ofCode(getClass()) + " " + Fingerprints.ofCode(LlvmTarget.class) + " LLVM " + Llvm.VERSION;
    }

    /** Starts to load LLVM. */
    @Override
    public void warmUp() {
        if (!Llvm.isLoaded()) {
            LlvmThread.start(Llvm::isLoaded);
        }
    }

    private final class Hooks implements TargetHooks {
        @Override
        public Target target() {
            return LlvmTarget.this;
        }

        @Override
        public IrModule view(Compilation compilation) {
            return new IrModule(compilation);
        }

        @Override
        public MachineSpec machine(TargetAttribute attribute) {
            return LlvmTarget.this.machine(attribute).spec;
        }

        @Override
        public String portableDefinitions(TargetAttribute attribute) {
            return LlvmTarget.this.portableDefinitions(attribute);
        }

        @Override
        public void instrument(IrModule module) {
            LlvmTarget.this.instrument(module);
        }

        @Override
        public void lower(IrModule module) {
            LlvmTarget.this.lower(module);
        }

        @Override
        public void linkLibraries(IrModule module) {
            LlvmTarget.this.linkLibraries(module);
        }

        @Override
        public void beforeOptimizing(IrModule module) {
            LlvmTarget.this.beforeOptimizing(module);
        }

        @Override
        public String passes(IrModule module) {
            return LlvmTarget.this.passes(module);
        }

        @Override
        public boolean provides(String symbol) {
            return LlvmTarget.this.provides(symbol);
        }

        @Override
        public Serialized emit(IrModule module) {
            return LlvmTarget.this.emit(module);
        }
    }
}
