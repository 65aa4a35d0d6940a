package dev.kiln.nvptx.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.nvptx.tools.AssemblerProbe.Gap;
import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Chips;
import dev.kiln.object.nvidia.Cubin;
import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.object.nvidia.KernelRows;
import dev.kiln.object.nvidia.Ptx;
import dev.kiln.object.nvidia.PtxVersions;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Finding;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.Stage;
import dev.kiln.target.StageListener;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.spi.Serialized;
import dev.kiln.target.spi.StepTimer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Takes PTX the rest of the way to the format that the options ask for. */
public final class Toolchain {
    private static final String PTX_VERSION = "ptx-version";
    private static final AtomicBoolean LOADING = new AtomicBoolean();

    private final Ptx ptx;
    private final boolean generated;
    private final String place;
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final Architecture chip;
    private final int level;
    private final @Nullable EarlyLink early;

    private Toolchain(
            Ptx ptx,
            boolean generated,
            String place,
            TargetAttribute attribute,
            CompileOptions options,
            @Nullable EarlyLink early) {
        this.early = early;
        this.ptx = ptx;
        this.generated = generated;
        this.place = place;
        this.attribute = attribute;
        this.options = options;
        chip = Architecture.parse(attribute.chip()).orElseThrow();
        level = ptx.isDebug() ? 0 : attribute.optLevel().orElse(options.optLevel());
    }

    /** Refuses an unknown assembler or toolkit before any work, and has the libraries load while LLVM does. */
    public static void prepare(CompileOptions options) {
        boolean automatic = Assemblers.named(options).isEmpty();
        boolean installed = !CudaToolkits.SEARCH.roots(options).isEmpty();
        if (automatic && installed && needsAssembler(options) && !LOADING.getAndSet(true)) {
            ToolThreads.start(() -> loadLibraries(options));
        }
    }

    /** Returns text that changes with each tool that the format needs. It loads and runs nothing. */
    public static String fingerprint(CompileOptions options) {
        if (!needsAssembler(options)) {
            return Assemblers.named(options).isPresent() ? options.assembler() : "";
        }
        String assembler = Assemblers.fingerprint(options);
        return options.format() == Format.FATBIN ? assembler + " " + FatbinPacker.fingerprint(options) : assembler;
    }

    /** Returns the state of every assembler and packer. */
    public static List<Finding> diagnose(CompileOptions options) {
        List<Finding> findings = new ArrayList<>(Assemblers.diagnose(options));
        findings.add(ToolkitFile.NVFATBIN.locate(options, "fatbins need fatbinary, which is slower to start"));
        findings.add(ToolkitFile.FATBINARY.locate(options, "fatbins need nvFatbin"));
        return findings;
    }

    /**
     * Assembles and packs, as far as the format calls for.
     *
     * @param code the kernel table and the warnings so far
     * @param generated whether Kiln chose the PTX version, and so may raise it
     * @param place what messages call the source
     * @param early a run of the assembler that has been given this code
     */
    public static Serialized finish(
            Serialized code,
            Ptx ptx,
            boolean generated,
            String place,
            TargetAttribute attribute,
            CompileOptions options,
            @Nullable EarlyLink early) {
        Serialized assembly = code.withCode(Format.ASSEMBLY, ptx.bytes())
                .withKernels(KernelRows.withPropertiesOf(code.kernels(), ptx.kernels()))
                .withProperty(PTX_VERSION, PtxVersions.text(ptx.version()));
        assembly = options.lineInfo() ? assembly.withProperty(Ptx.LINE_INFO, "true") : assembly;
        return new Toolchain(ptx, generated, place, attribute, options, early).finish(assembly);
    }

    /** Shows PTX to the listener for that stage. */
    public static void show(byte[] ptx, TargetAttribute attribute, CompileOptions options) {
        StageListener listener = options.stageListeners().get(Stage.ISA);
        if (listener != null) {
            listener.onStage(Stage.ISA, attribute, new String(ptx, UTF_8));
        }
    }

    private Serialized finish(Serialized assembly) {
        if (!needsAssembler(options)) {
            return forDriver(assembly);
        }
        StepTimer timer = StepTimer.start(attribute, options);
        Optional<Assembler> named = Assemblers.named(options);
        Optional<FatbinPacker> packer = Optional.empty();
        if (options.format() == Format.FATBIN) {
            packer = FatbinPacker.find(options);
            if (packer.isEmpty()) {
                named.ifPresent(this::requirePresent);
                return fallBack(assembly, "neither nvFatbin nor fatbinary was found", ToolkitFile.FATBINARY);
            }
        }
        Optional<Assembler> assembler = named.isPresent() ? named : Assemblers.best(options);
        if (assembler.isEmpty()) {
            return fallBack(assembly, "no assembler was found (nvJitLink, ptxas or a GPU's driver)", ToolkitFile.PTXAS);
        }
        Serialized code;
        try {
            code = assemble(assembly, assembler.get());
        } catch (CompileException failure) {
            if (failure instanceof CompilerCrashException
                    || Thread.currentThread().isInterrupted()) {
                throw failure;
            }
            var probe = new AssemblerProbe(assembler.get(), leveled(), options);
            Gap gap = probe.gap(ptx.version());
            if (gap == Gap.CHIP && named.isEmpty() && !options.isFormatExplicit()) {
                String remedy = "name a toolkit of " + Chips.toolkitsFor(chip) + " with --toolkit";
                return asPtx(assembly, "this " + assembler.get().id() + " does not know the chip", remedy);
            }
            // The table of versions cannot foresee all inline PTX.
            Optional<Ptx> raised = gap == Gap.NONE && generated ? probe.withSufficientVersion(ptx) : Optional.empty();
            if (raised.isPresent()) {
                show(raised.get().bytes(), attribute, options);
                return finish(assembly, raised.get(), false, place, attribute, options, null);
            }
            if (gap == Gap.NONE || named.isPresent() || packer.isPresent()) {
                throw explained(failure, assembler.get(), gap);
            }
            code = assembleInDriver(assembly, explained(failure, assembler.get(), gap));
        }
        timer.finished("assemble");
        if (packer.isPresent()) {
            code = packer.get().pack(code, chip, ptx, options);
            timer.finished("pack");
        }
        return code;
    }

    private Serialized assemble(Serialized assembly, Assembler assembler) {
        Optional<Serialized> ready =
                early != null && assembler instanceof NvJitLinkAssembler ? early.cubin() : Optional.empty();
        Serialized result = ready.isPresent() ? ready.get() : assembler.assemble(ptx.bytes(), leveled(), options);
        byte[] bytes = result.bytes();
        Cubin cubin = Cubin.parse(bytes, "the cubin that " + assembler.id() + " made of " + place);
        if (cubin.architecture().number() != chip.number()) {
            throw new CompileException(assembler.id() + " made a cubin for " + cubin.architecture() + ", not " + chip
                    + ". Name the chip in the target, and not in the assembler's arguments");
        }
        return assembly.withCode(Format.BINARY, bytes)
                .withKernels(KernelRows.withPropertiesOf(assembly.kernels(), cubin.kernels()))
                .withProperty(GpuObject.ASSEMBLER, assembler.id())
                .withWarnings(result.warnings());
    }

    private TargetAttribute leveled() {
        return attribute.with(TargetAttribute.OPT_LEVEL, Integer.toString(level));
    }

    /** A tool of the wrong age does not say which toolkit would do. */
    private CompileException explained(CompileException failure, Assembler assembler, Gap gap) {
        String advice = switch (gap) {
            case NONE -> "";
            case VERSION ->
                "\nPTX " + PtxVersions.text(ptx.version()) + " needs CUDA "
                        + PtxVersions.firstCuda(ptx.version()) + " or later, and this " + assembler.id()
                        + " is older. Name a newer toolkit with --toolkit";
            case EVERYTHING ->
                "\nThis " + assembler.id() + " cannot assemble for " + chip + " or for " + Chips.DEFAULT
                        + ", even an empty kernel. Name another toolkit with --toolkit, or ask for the format ptx";
            case CHIP ->
                "\nThis " + assembler.id() + " cannot assemble for " + chip + ", which needs " + Chips.toolkitsFor(chip)
                        + ". Name such a toolkit with --toolkit, or ask for the format ptx";
        };
        return new CompileException(place + ": " + failure.getMessage() + advice, failure);
    }

    /** A driver knows its own GPU, however old or new the toolkit is. */
    private Serialized assembleInDriver(Serialized assembly, CompileException ofToolkit) {
        Optional<Assembler> driver = Assemblers.ofDriver(options);
        if (driver.isEmpty() || Assemblers.ofToolkit(options).isEmpty()) {
            throw ofToolkit;
        }
        try {
            return assemble(assembly, driver.get());
        } catch (CompileException e) {
            throw new CompileException(ofToolkit.getMessage() + "\nThe driver was tried too. " + e.getMessage(), e);
        }
    }

    private void requirePresent(Assembler assembler) {
        Finding finding = assembler.locate(options);
        if (!finding.isFound()) {
            throw new CompileException("the assembler " + assembler.id() + " was asked for, but cannot be used. "
                    + finding + ". Searched: " + CudaToolkits.SEARCH.describe(options));
        }
    }

    private Serialized fallBack(Serialized assembly, String problem, ToolkitFile wanted) {
        if (options.isFormatExplicit()) {
            String product = options.format() == Format.BINARY ? "cubin" : "fatbin";
            throw new CompileException("cannot make a " + product + " of " + place + ": " + problem + ". "
                    + wanted.advice(options) + ". The format ptx needs no tool");
        }
        return asPtx(assembly, problem, wanted.install());
    }

    private Serialized asPtx(Serialized assembly, String problem, String remedy) {
        String warning = "the object for " + chip + " is PTX, not a fatbin, since " + problem
                + ". The driver compiles PTX when it is loaded. For a fatbin, " + remedy;
        return forDriver(assembly).withWarnings(List.of(Diagnostic.warning(warning)));
    }

    /** As in MLIR, the level travels with PTX, for the driver that will compile it. */
    private Serialized forDriver(Serialized assembly) {
        return assembly.withProperty(TargetAttribute.OPT_LEVEL, Integer.toString(level));
    }

    static boolean needsAssembler(CompileOptions options) {
        return options.format() == Format.BINARY || options.format() == Format.FATBIN;
    }

    private static void loadLibraries(CompileOptions options) {
        if (Assemblers.ofToolkit(options).isPresent() && options.format() == Format.FATBIN) {
            var _ = FatbinPacker.find(options);
        }
    }
}
