package dev.kiln.rocdl;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.LlvmTools;
import dev.kiln.llvm.Machine;
import dev.kiln.object.amd.Chip;
import dev.kiln.object.amd.CodeObject;
import dev.kiln.object.amd.OffloadBundle;
import dev.kiln.object.amd.Rocm;
import dev.kiln.object.amd.TargetId;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.internal.TileTarget;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.tool.Fingerprints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compiles LLVM IR for AMD GPUs, to bitcode, assembly, an hsaco or an offload bundle. Safe for many threads at once. */
public final class RocdlTarget extends LlvmTarget implements TileTarget {
    private static final int AMDGPU_KERNEL = 91;
    private static final int CONSTANT_SPACE = 4;

    /** Called by {@link java.util.ServiceLoader}. */
    public RocdlTarget() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return TargetId.TARGET;
    }

    @Override
    public Set<String> otherNames() {
        return Set.of("hip", "rocm", "amd", "amdgpu", "amdgcn");
    }

    @Override
    public Optional<String> mlirDialect() {
        return Optional.of("rocdl");
    }

    @Override
    public List<String> chips() {
        return Chip.names();
    }

    @Override
    public boolean isChipAtLeast(String chip, String oldest) {
        return Chip.named(chip).map(Chip::isaVersion).orElse(0)
                >= Chip.named(oldest).map(Chip::isaVersion).orElse(0);
    }

    @Override
    public boolean ownsChip(String chip) {
        return chip.startsWith("gfx");
    }

    @Override
    public Optional<String> tileForm(TargetAttribute attribute) {
        return Optional.of(TileForms.factory(new Settings(attribute)));
    }

    @Override
    public List<TargetOption> options() {
        List<TargetOption> options = new ArrayList<>(super.options());
        options.addAll(RocdlAttributes.options());
        return List.copyOf(options);
    }

    @Override
    public Set<Format> formats() {
        return Set.of(Format.values());
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return PortableOperation.version1();
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        return RocdlAttributes.normalize(attribute);
    }

    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return super.fingerprint(attribute, options) + " " + Fingerprints.ofCode(CodeObject.class) + " "
                + LlvmTools.fingerprint(options) + DeviceLibraries.fingerprint(options);
    }

    @Override
    public List<Finding> diagnose(CompileOptions options) {
        Finding linker;
        try {
            linker = Finding.found("lld", LlvmTools.lld(options).toString());
        } catch (CompileException e) {
            linker = Finding.missing(
                    "lld", String.valueOf(e.getMessage()), "name a folder that has bin/ld.lld with the toolkit option");
        }
        return List.of(linker, DeviceLibraries.diagnose(options));
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        var settings = new Settings(attribute);
        return Machine.of(TargetId.TRIPLE, settings.chip().name(), settings.features())
                .withKernelConvention(AMDGPU_KERNEL)
                .withIntrinsics("amdgcn")
                .withArgumentsByReference(CONSTANT_SPACE)
                .withBarriersForLiveThreads()
                // LLVM 20's fast register allocator can read spilled scalars at a loop's head without reloading them.
                .withOptimizingCodeGenerator()
                .withReuse();
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        return Definitions.portable(new Settings(attribute));
    }

    @Override
    protected void lower(IrModule module) {
        FunctionSetup.userCode(module, new Settings(module.target()));
        TileForms.link(module);
    }

    @Override
    protected void linkLibraries(IrModule module) {
        DeviceLibraries.link(module, new Settings(module.target()));
    }

    @Override
    protected void beforeOptimizing(IrModule module) {
        FunctionSetup.linkedCode(module, new Settings(module.target()));
    }

    /**
     * Even at level 0 the control constants must fold, or library code for other chips reaches the back end. And a call
     * of a function that is not marked {@code norecurse} makes the stack dynamic, which HIP limits. Without the
     * attributor every kernel asks for a hostcall buffer, which needs atomics on the bus.
     */
    @Override
    protected String passes(IrModule module) {
        return module.optLevel() == 0
                ? "function(instsimplify,simplifycfg),cgscc(function-attrs),rpo-function-attrs,amdgpu-attributor,"
                        + super.passes(module)
                : super.passes(module);
    }

    @Override
    public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        // A toolkit that does not exist is an error even if nothing of it is needed.
        Rocm.SEARCH.roots(options);
        if (options.format() == Format.OFFLOAD || options.format() == Format.ASSEMBLY) {
            return super.serialize(module, attribute, options);
        }
        try (var lld = new Lld(options)) {
            Serialized object = super.serialize(module, attribute, options);
            StepTimer timer = StepTimer.start(attribute, options);
            Serialized linked = lld.link(object);
            timer.finished("lld");
            Serialized packed = pack(linked, module, options.format());
            timer.finished("pack");
            return packed;
        }
    }

    private static Serialized pack(Serialized linked, KernelModule source, Format format) {
        CodeObject code;
        try {
            code = CodeObject.read(linked.bytes(), "the hsaco linked from " + source.name());
        } catch (InvalidBinaryException e) {
            throw new CompileException(String.valueOf(e.getMessage()), e);
        }
        // The linker lets a weak symbol through, and its options can switch the check off.
        if (!code.undefinedSymbols().isEmpty()) {
            throw new CompileException(source.name() + ": the hsaco could not be loaded, for these are undefined: "
                    + String.join(", ", code.undefinedSymbols()) + ". Define them, or link a library that does");
        }
        Serialized described = linked.withKernels(KernelTable.merge(linked.kernels(), code))
                .withProperty(CodeObject.VERSION, Integer.toString(code.version()))
                .withWarnings(DynamicStack.warnings(code, source.name()));
        return format == Format.FATBIN ? described.withCode(Format.FATBIN, OffloadBundle.write(code)) : described;
    }
}
