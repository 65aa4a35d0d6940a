package dev.kiln.frontend.mlir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.mlir.expand.Expansions;
import dev.kiln.frontend.mlir.export.Export;
import dev.kiln.frontend.mlir.export.LineTable;
import dev.kiln.frontend.mlir.syntax.Document;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.internal.SourcePath;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolMessages;
import dev.kiln.target.tool.ToolRun;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One file's way to LLVM IR. {@code mlir-opt} reads the user's text, prints it in generic form, and goes on to lower
 * it. Only if Kiln has to change what was printed does {@code mlir-opt} run again, on the changed file.
 */
final class MlirCompilation {
    private static final String EXPANDED = "kiln-expanded.mlir";
    private static final String LOWERED = "kiln-lowered.mlir";
    private static final String MERGED = "kiln-merged.mlir";
    private static final String OUTPUT = "kiln-output.ll";
    private static final String STAGES = "stages";

    private static final String UNAPPLIED = "this transform schedule is not applied, so the kernels are compiled as"
            + " they are written. To apply it, run mlir-opt --transform-interpreter first";

    /** Keeps whole operations out of error messages. */
    private static final String BRIEF = "--mlir-print-op-on-diagnostic=false";

    private final KernelModule module;
    private final MlirSource source;
    private final TargetAttribute attribute;
    private final CompileOptions options;
    private final MlirTools tools;
    private final ScratchFolder folder;
    private final Vendor vendor;
    private final boolean portable;
    private final Set<Diagnostic> warnings = new LinkedHashSet<>();

    /** A target with no dialect of its own is lowered by way of NVVM. */
    MlirCompilation(
            KernelModule module,
            String dialect,
            TargetAttribute attribute,
            CompileOptions options,
            ScratchFolder folder) {
        this.module = module;
        this.attribute = attribute;
        this.options = options;
        this.folder = folder;
        source = new MlirSource(module);
        tools = MlirTools.require(options, module.name());
        vendor = dialect.equals(Vendor.AMD.dialect()) ? Vendor.AMD : Vendor.NVIDIA;
        portable = !dialect.equals(vendor.dialect());
    }

    Translation run() {
        StepTimer timer = StepTimer.start(attribute, options);
        Document normal = lower();
        Document lowered = read(LOWERED);
        Leftovers.refuse(lowered, source);
        var export =
                new Export(normal.root().all(GpuModules.NAME), lowered.root().all(GpuModules.NAME));
        if (module.signature().isEmpty()) {
            export.describeParameters(
                    (kernel, message) -> warnings.add(source.at(Diagnostic.warning(message), normal, kernel)));
        }
        Operation merged = export.merge(portable);
        LineTable.add(merged, lowered, MlirSource.COPY, options.lineInfo() ? SourcePath.of(module) : null);
        write(MERGED, lowered.print(merged));
        timer.finished("mlir-opt");

        var arguments = List.of("--mlir-to-llvmir", "--no-implicit-module", BRIEF, MERGED, "-o", OUTPUT);
        try (var run = ToolRun.start(tools.translate(), arguments, folder)) {
            await(run);
        }
        timer.finished("mlir-translate");
        return Translation.of(module.withSource("ll", folder.read(OUTPUT))).withWarnings(List.copyOf(warnings));
    }

    /** Writes the lowered file, and returns what it was lowered from. */
    private Document lower() {
        write(MlirSource.COPY, source.text());
        write(PassPipeline.PATTERNS_FILE, PassPipeline.PATTERNS);
        var printNormalForm =
                List.of("--mlir-print-ir-after=" + PassPipeline.OUTLINING, "--mlir-print-ir-tree-dir=" + STAGES);
        Document normal;
        try (var run = startOpt(MlirSource.COPY, printNormalForm)) {
            // A failure after the print may be on an operation that Kiln is about to replace.
            run.await(options);
            Optional<Path> printed =
                    ToolkitSearch.findIn(folder.path(), STAGES + "/*/0_" + PassPipeline.OUTLINING + ".mlir");
            if (printed.isEmpty()) {
                await(run);
                throw unreadable("it printed no module");
            }
            normal = read(printed.get().toString());
            if (!expand(normal)) {
                await(run);
                return normal;
            }
        }
        GpuModules.removeHostCode(normal.root());
        write(EXPANDED, normal.print(normal.root()));
        try (var run = startOpt(EXPANDED, List.of())) {
            await(run);
        }
        return normal;
    }

    private boolean expand(Document normal) {
        Operation root = normal.root();
        root.all("transform.named_sequence").stream()
                .filter(sequence -> sequence.symbol().equals("__transform_main"))
                .forEach(sequence -> warnings.add(source.at(Diagnostic.warning(UNAPPLIED), normal, sequence)));
        boolean changed = GpuModules.keepThoseFor(vendor, root, source);
        for (Operation gpuModule : root.all(GpuModules.NAME)) {
            changed |= Expansions.apply(gpuModule, vendor == Vendor.AMD);
        }
        return changed;
    }

    /** The input is verified, but not each pass's output: that may be invalid until {@link Export} has repaired it. */
    private ToolRun startOpt(String input, List<String> extra) {
        List<String> arguments = new ArrayList<>(Document.PRINT_OPTIONS);
        arguments.add("--pass-pipeline=" + PassPipeline.of(vendor, attribute.chip()));
        arguments.addAll(List.of("--mlir-disable-threading", "--verify-each=false", BRIEF, input, "-o", LOWERED));
        arguments.addAll(extra);
        return ToolRun.start(tools.opt(), arguments, folder);
    }

    private void await(ToolRun run) {
        try {
            for (Diagnostic warning : ToolMessages.await(run, options, MlirSource.COPY, module.name())) {
                // The vector pass says this of what it leaves to the GPU conversion, which knows the memory spaces.
                if (!warning.message().startsWith("conversion of memref memory space")) {
                    warnings.add(inUsersFile(warning));
                }
            }
        } catch (CompileException e) {
            throw e.diagnostics().stream().noneMatch(MlirCompilation::isInKilnsFile)
                    ? e
                    : new CompileException(
                            e.diagnostics().stream().map(this::inUsersFile).toList());
        }
    }

    /** The functions that Kiln adds have no line in the user's file. */
    private Diagnostic inUsersFile(Diagnostic message) {
        return isInKilnsFile(message) ? message.at(module.name(), 0, 0) : message;
    }

    private static boolean isInKilnsFile(Diagnostic message) {
        return message.file().filter(Set.of(EXPANDED, MERGED)::contains).isPresent();
    }

    private Document read(String file) {
        try {
            return Document.parse(new String(folder.read(file), UTF_8));
        } catch (IllegalArgumentException e) {
            throw unreadable(String.valueOf(e.getMessage()));
        }
    }

    private CompileException unreadable(String reason) {
        return source.error(
                "cannot read what " + tools.opt() + " made of it: " + reason + ". Use MLIR 22: " + MlirTools.REMEDY);
    }

    private void write(String file, String text) {
        folder.write(file, text.getBytes(UTF_8));
    }
}
