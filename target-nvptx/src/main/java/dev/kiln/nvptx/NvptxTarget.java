package dev.kiln.nvptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.Machine;
import dev.kiln.nvptx.matrix.TileInstructions;
import dev.kiln.nvptx.tools.EarlyLink;
import dev.kiln.nvptx.tools.Toolchain;
import dev.kiln.nvptx.tools.ToolkitFile;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.object.nvidia.NvidiaObjectReader;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.internal.TileTarget;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Fingerprints;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles LLVM IR, or assembles PTX, for NVIDIA GPUs. */
public final class NvptxTarget extends LlvmTarget implements TileTarget {
    private static final int PTX_KERNEL_CONVENTION = 71;
    private static final int VOLTA = 70;
    private static final int FIRST_WITH_DOT = 61;
    private static final String PTX = "ptx";
    private static final Set<String> SYSTEM_CALLS = Set.of("vprintf", "malloc", "free", "__assertfail");

    /**
     * With no loop to work on, LLVM's standard pipeline spends a third of its time repeating clean-ups that the
     * assembler does again anyway.
     */
    private static final String STRAIGHT_LINE_PASSES =
            "globalopt,function(nvvm-intr-range,lower-expect,sroa,simplifycfg),"
                    + "cgscc(inline),globaldce,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                    + "jump-threading,correlated-propagation,gvn,memcpyopt,dse,adce,simplifycfg,sroa,slp-vectorizer,"
                    + "instcombine<no-verify-fixpoint>),cgscc(function-attrs)";

    /** For {@link java.util.ServiceLoader}. */
    public NvptxTarget() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return Architecture.TARGET;
    }

    @Override
    public Set<String> otherNames() {
        return Set.of("cuda", "nvidia", "ptx");
    }

    @Override
    public Optional<String> mlirDialect() {
        return Optional.of("nvvm");
    }

    @Override
    public List<String> chips() {
        return Chips.all();
    }

    @Override
    public boolean ownsChip(String chip) {
        return chip.startsWith("sm") || chip.startsWith("compute_");
    }

    @Override
    public long maxSharedVariableBytes() {
        return 48 << 10;
    }

    @Override
    public Optional<String> tileForm(TargetAttribute attribute) {
        return TileInstructions.form(NvptxAttributes.chip(attribute));
    }

    @Override
    public TargetAttribute forOneDevice(TargetAttribute attribute) {
        // The property lets tests run the older form on Hopper.
        return attribute.chip().equals("sm_90") && !Boolean.getBoolean("kiln.test.ampereTiles")
                ? attribute.withChip("sm_90a")
                : attribute;
    }

    @Override
    public List<TargetOption> options() {
        List<TargetOption> options = new ArrayList<>(super.options());
        options.addAll(NvptxAttributes.options());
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
    public Set<String> languages() {
        return Set.of("ll", "bc", PTX);
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        return NvptxAttributes.normalize(attribute);
    }

    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return super.fingerprint(attribute, options) + " " + Fingerprints.ofCode(Chips.class) + " "
                + Toolchain.fingerprint(options) + " " + ToolkitFile.LIBDEVICE.fingerprint(options);
    }

    @Override
    public List<Finding> diagnose(CompileOptions options) {
        List<Finding> findings = new ArrayList<>(super.diagnose(options));
        findings.add(ToolkitFile.LIBDEVICE.locate(options, "kernels cannot call sin, exp and the like"));
        findings.addAll(Toolchain.diagnose(options));
        return findings;
    }

    @Override
    public Serialized serialize(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        Toolchain.prepare(options);
        if (module.language().equals(PTX)) {
            return assembleFile(module, attribute, options);
        }
        if (options.format() == Format.OFFLOAD) {
            return super.serialize(module, attribute, options);
        }
        try (var early = EarlyLink.start(NvptxAttributes.ptxVersion(attribute), attribute, options)) {
            return compile(module, attribute, options, early);
        }
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        String features = PtxEmitter.feature(NvptxAttributes.ptxVersion(attribute));
        Machine machine = Machine.of(NvptxAttributes.TRIPLE, PtxEmitter.processor(attribute), features)
                .withKernelConvention(PTX_KERNEL_CONVENTION)
                .withIntrinsics("nvvm")
                .withBarriersForLiveThreads()
                .withAlignedVectors()
                .withReuse();
        return NvptxAttributes.chip(attribute).number() >= VOLTA ? machine.withIndependentLanes() : machine;
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        int chip = NvptxAttributes.chip(attribute).number();
        return chip >= VOLTA
                ? PortableDefinitions.WITH_MATCH
                : chip >= FIRST_WITH_DOT ? PortableDefinitions.WITH_DOT : PortableDefinitions.IR;
    }

    @Override
    protected void lower(IrModule module) {
        KernelEntries.prepare(module);
        FloatingPoint.mapToLibdevice(module);
        Warps.prepare(module);
        PortableDefinitions.readRegisters(module);
    }

    @Override
    protected void linkLibraries(IrModule module) {
        FloatingPoint.linkLibdevice(module);
    }

    @Override
    protected void beforeOptimizing(IrModule module) {
        FloatingPoint.applyModes(module);
        module.renameSymbols(KernelEntries::identifier);
    }

    @Override
    protected String passes(IrModule module) {
        return module.optLevel() >= 2 && !module.mayLoop() ? STRAIGHT_LINE_PASSES : super.passes(module);
    }

    @Override
    protected boolean provides(String symbol) {
        return SYSTEM_CALLS.contains(symbol);
    }

    @Override
    protected Serialized emit(IrModule module) {
        return Serialized.of(Format.ASSEMBLY, PtxEmitter.emit(module).getBytes(UTF_8));
    }

    private Serialized compile(
            KernelModule module, TargetAttribute attribute, CompileOptions options, @Nullable EarlyLink early) {
        Serialized code = super.serialize(module, attribute, PtxEmitter.withoutIsaListener(options));
        if (early != null) {
            early.give(code.bytes());
        }
        Toolchain.show(code.bytes(), attribute, options);
        Ptx ptx;
        try {
            ptx = Ptx.parse(code.bytes(), "the code made from " + module.name());
        } catch (InvalidBinaryException e) {
            throw new CompileException(
                    module.name()
                            + " compiles to malformed PTX. Look for an unclosed brace, string or comment in its inline assembly, with --dump isa",
                    e);
        }
        return Toolchain.finish(code, ptx, true, module.name(), attribute, options, early);
    }

    private static Serialized assembleFile(KernelModule module, TargetAttribute attribute, CompileOptions options) {
        if (options.format() == Format.OFFLOAD) {
            throw error(module, "PTX cannot be turned back into LLVM bitcode. Ask for ptx, cubin or fatbin");
        }
        Ptx ptx = NvidiaObjectReader.readPtx(module);
        if (!ptx.architecture().assemblesFor(NvptxAttributes.chip(attribute))) {
            throw error(
                    module,
                    "it is PTX for " + ptx.architecture() + ", which cannot be assembled for " + attribute.chip()
                            + ". Use the target " + ptx.architecture() + ", or make the PTX again");
        }
        Toolchain.show(ptx.bytes(), attribute, options);
        Serialized code = Serialized.of(Format.ASSEMBLY, ptx.bytes()).withKernels(ptx.kernels());
        return Toolchain.finish(code, ptx, false, module.name(), attribute, options, null);
    }

    private static CompileException error(KernelModule module, String message) {
        return new CompileException(List.of(Diagnostic.error(message).at(module.name(), 0, 0)));
    }
}
