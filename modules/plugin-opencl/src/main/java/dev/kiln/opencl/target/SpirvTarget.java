package dev.kiln.opencl.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.Machine;
import dev.kiln.opencl.abi.OpenclAbi;
import dev.kiln.opencl.spirv.Capability;
import dev.kiln.opencl.spirv.Spirv;
import dev.kiln.opencl.translate.SpirvWriter;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.Stage;
import dev.kiln.target.StageListener;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** SPIR-V for OpenCL. */
public final class SpirvTarget extends LlvmTarget {
    private static final int SPIR_KERNEL = 76;

    private static final Map<Capability, String> EXTENSIONS = Map.of(
            Capability.Float64, "cl_khr_fp64",
            Capability.Int64Atomics, "cl_khr_int64_extended_atomics",
            Capability.GroupNonUniformBallot, "cl_khr_subgroup_ballot",
            Capability.GroupNonUniformShuffle, "cl_khr_subgroup_shuffle");

    /** For {@link java.util.ServiceLoader}. */
    public SpirvTarget() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return OpenclAbi.TARGET;
    }

    @Override
    public Set<String> otherNames() {
        return Set.of("opencl");
    }

    @Override
    public List<String> chips() {
        return List.of();
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return PortableOperation.version1();
    }

    @Override
    public List<TargetOption> options() {
        List<TargetOption> options = new ArrayList<>(super.options());
        options.add(
                TargetOption.key(OpenclAbi.SUBGROUP_SIZE, "the threads in a subgroup; 32 unless given", "32", "64"));
        options.add(TargetOption.flag(TargetAttribute.FAST, "fuses and reorders floating-point operations"));
        options.add(TargetOption.flag(OpenclAbi.NO_HOST_ATOMICS, "records a failed check with no atomic operation"));
        return List.copyOf(options);
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        if (!attribute.chip().isEmpty()) {
            throw new InvalidTargetException("target spirv has no chips. Leave out '" + attribute.chip() + "'");
        }
        TargetAttribute plain = OpenclAbi.withSubgroupSize(attribute, OpenclAbi.subgroupSize(attribute));
        for (String flag : List.of(TargetAttribute.FAST, OpenclAbi.NO_HOST_ATOMICS)) {
            plain = plain.with(flag, plain.flag(flag) ? List.of("true") : List.of());
        }
        return plain;
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        return Machine.of("spirv64-unknown-unknown", "", "")
                .withKernelConvention(SPIR_KERNEL)
                .withGenericPointers(SpirvWriter.GENERIC_SPACE)
                .withByvalArguments()
                .withSharedMemoryArgument();
    }

    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        return Definitions.portable(OpenclAbi.subgroupSize(attribute), !attribute.flag(OpenclAbi.NO_HOST_ATOMICS));
    }

    @Override
    protected void lower(IrModule module) {
        if (module.stripDebugInfo()) {
            module.warn("target spirv drops debug info");
        }
        if (module.undefinedSymbols().contains("vprintf")) {
            module.warn("target spirv has no printf, so the kernel prints nothing");
        }
        // No function stands for the math: this only takes sincos and its like apart.
        module.mapMath((_, _) -> "");
        for (KernelSignature kernel : module.kernels()) {
            String symbol = kernel.symbol().replaceAll("\\W", "_");
            if (!symbol.equals(kernel.symbol())) {
                module.renameKernel(kernel.symbol(), symbol);
            }
        }
    }

    @Override
    protected void linkLibraries(IrModule module) {
        boolean flat = !Collections.disjoint(module.undefinedSymbols(), Set.of("spirv.ballot", "spirv.shuffle"));
        module.linkDefinitions(flat ? Definitions.FLAT_BLOCKS : Definitions.SHAPED_BLOCKS);
        for (int i = 0; flat && i < module.kernels().size(); i++) {
            module.addKernelProperties(i, Map.of(OpenclAbi.FLAT_BLOCKS, "true"));
        }
    }

    /** The driver optimises loops and makes vectors, as suits its device. */
    @Override
    protected String passes(IrModule module) {
        String tidy = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";
        return module.optLevel() == 0
                ? "always-inline,globaldce"
                : "always-inline,globalopt,cgscc(inline,function(" + tidy
                        + ",tailcallelim,adce),function-attrs),globaldce";
    }

    @Override
    protected boolean provides(String symbol) {
        return SpirvWriter.knows(symbol);
    }

    @Override
    protected Serialized emit(IrModule module) {
        module.runPasses("function(lower-expect,lower-constant-intrinsics,scalarize-masked-mem-intrin,lower-switch)");
        module.expandRareOperations();
        module.mapSyncScopes(Map.of("block", SpirvWriter.BLOCK_SCOPE, "workgroup", SpirvWriter.BLOCK_SCOPE));
        if (module.hasDynamicAlloca()) {
            throw module.error("it has an alloca whose size or place is not fixed, which target spirv cannot compile."
                    + " Give each local array a constant length");
        }
        boolean subgroups = OpenclAbi.hasFlatBlocks(module.kernels().getFirst());
        Spirv spirv = SpirvWriter.write(
                module,
                subgroups ? OpenclAbi.subgroupSize(module.target()) : 0,
                module.target().flag(TargetAttribute.FAST));
        StageListener listener = module.options().stageListeners().get(Stage.ISA);
        if (listener != null) {
            listener.onStage(Stage.ISA, module.target(), spirv.text());
        }
        Serialized code = module.options().format() == Format.ASSEMBLY
                ? Serialized.of(Format.ASSEMBLY, spirv.text().getBytes(UTF_8))
                : Serialized.of(Format.BINARY, spirv.binary());
        String extensions = spirv.capabilities().stream()
                .filter(EXTENSIONS::containsKey)
                .map(EXTENSIONS::get)
                .collect(Collectors.joining(" "));
        code = extensions.isEmpty() ? code : code.withProperty(OpenclAbi.EXTENSIONS, extensions);
        return code.withProperty(OpenclAbi.VERSION_PROPERTY, OpenclAbi.VERSION)
                .withProperty(OpenclAbi.SPIRV_VERSION, "1." + spirv.minorVersion());
    }
}
