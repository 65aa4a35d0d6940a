package dev.kiln.host.codegen;

import dev.kiln.host.abi.Cpu;
import dev.kiln.host.abi.HostAbi;
import dev.kiln.host.abi.Imports;
import dev.kiln.host.instrument.Marking;
import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTarget;
import dev.kiln.llvm.Machine;
import dev.kiln.llvm.edit.Editor;
import dev.kiln.llvm.internal.MachineSpec;
import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.PortableOperation;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The target {@code host}: an object file for the CPU that does the compiling, or for a baseline that many have. */
public final class HostTarget extends LlvmTarget {
    /** Loads nothing. */
    public HostTarget() {}

    @Override
    public int spiVersion() {
        return SPI_VERSION;
    }

    @Override
    public String id() {
        return HostAbi.NAME;
    }

    @Override
    public List<String> chips() {
        return Cpu.chips();
    }

    @Override
    public List<TargetOption> options() {
        List<TargetOption> options = new ArrayList<>(super.options());
        options.add(TargetOption.key(HostAbi.SUBGROUP_SIZE, "the threads in a subgroup; 32 unless given", "32", "64"));
        options.add(TargetOption.flag(
                TargetAttribute.FAST, "lets Java kernels fuse and reorder floating-point operations"));
        options.add(
                TargetOption.flag(TargetAttribute.SANITIZE, "makes code for a host that is opened with the sanitizer"));
        return List.copyOf(options);
    }

    @Override
    public Set<PortableOperation> portableOperations() {
        return PortableOperation.version1();
    }

    @Override
    public TargetAttribute normalize(TargetAttribute attribute) {
        if (!attribute.chip().isEmpty() && !chips().contains(attribute.chip())) {
            throw new InvalidTargetException("unknown chip '" + attribute.chip() + "' for target host."
                    + Suggestions.didYouMean(attribute.chip(), chips())
                    + " Write host alone for this machine's CPU"
                    + (chips().isEmpty() ? "" : ", or name one of: " + String.join(", ", chips())));
        }
        TargetAttribute plain = attribute;
        for (String flag : List.of(TargetAttribute.FAST, TargetAttribute.SANITIZE)) {
            plain = plain.flag(flag) ? plain : plain.with(flag, List.of());
        }
        return HostAbi.withSubgroupSize(plain, subgroupSize(attribute));
    }

    private static int subgroupSize(TargetAttribute attribute) {
        String size = attribute.value(HostAbi.SUBGROUP_SIZE).orElse(Integer.toString(HostAbi.DEFAULT_SUBGROUP_SIZE));
        if (!size.equals("32") && !size.equals("64")) {
            throw new InvalidTargetException(HostAbi.SUBGROUP_SIZE + "=" + size + " must be 32 or 64 on target host");
        }
        return Integer.parseInt(size);
    }

    @Override
    public String fingerprint(TargetAttribute attribute, CompileOptions options) {
        return super.fingerprint(attribute, options) + " " + Cpu.fingerprint();
    }

    @Override
    protected Machine machine(TargetAttribute attribute) {
        MachineSpec cpu = Cpu.machine(attribute.chip());
        return Machine.of(cpu.triple(), cpu.cpu(), cpu.features())
                .withIntrinsics("nvvm", "amdgcn")
                .withBarriersForLiveThreads()
                .withIndependentLanes()
                .withReuse();
    }

    /** {@link Builtins} links them later, with the vendors' operations that are built from the same parts. */
    @Override
    protected String portableDefinitions(TargetAttribute attribute) {
        return "";
    }

    @Override
    protected void instrument(IrModule module) {
        if (isSanitized(module) && !module.kernels().isEmpty()) {
            try (var ir = new Editor(module)) {
                Marking.run(ir, subgroupSize(module.target()));
            }
        }
    }

    private static boolean isSanitized(IrModule module) {
        return module.target().flag(TargetAttribute.SANITIZE);
    }

    @Override
    protected void lower(IrModule module) {
        VendorSettings.apply(module);
        // The kernels are about to be inlined away, so this is the last chance to learn which buffers they only read.
        module.runPasses("cgscc(function(sroa),function-attrs)");
    }

    @Override
    protected void beforeOptimizing(IrModule module) {
        // A module with no kernel is a library for later compiles, which lower it.
        if (!module.kernels().isEmpty()) {
            try (var ir = new Editor(module)) {
                Refusals.check(ir);
                new CpuLowering(ir, subgroupSize(module.target()), VendorSettings.waveSize(module), isSanitized(module))
                        .run(module);
                if (!takesRuntimeAsAssembly(module)) {
                    RuntimeCode.link(ir);
                }
            }
        }
    }

    /** Bitcode stays free of assembly, so that other tools can compile it for any chip. */
    private static boolean takesRuntimeAsAssembly(IrModule module) {
        return Platform.isLinux() && module.options().format() != Format.OFFLOAD;
    }

    /** The user's names were checked before lowering. What is left was added since, and is checked in the object. */
    @Override
    protected boolean provides(String symbol) {
        return true;
    }

    @Override
    protected Serialized emit(IrModule module) {
        try (var ir = new Editor(module)) {
            Guards.unreachable(ir);
            Prefetches.add(ir);
            if (takesRuntimeAsAssembly(module)) {
                RuntimeCode.append(ir, Cpu.machine(module.target().chip()));
            }
        }
        Serialized code = super.emit(module);
        if (code.format() == Format.BINARY && Platform.isLinux()) {
            for (String name : Imports.of(ElfFile.parse(code.bytes(), "the host's object"))) {
                if (!name.equals(HostAbi.PRINT) && !name.equals(HostAbi.OBSERVE) && Imports.find(name) == 0) {
                    throw module.error("the code needs " + name + ", which this machine's C library lacks."
                            + " Use the types and the aligned atomic operations that a GPU has");
                }
            }
        }
        return Cpu.describe(code, module.target().chip()).withProperty(HostAbi.VERSION_PROPERTY, HostAbi.VERSION);
    }
}
