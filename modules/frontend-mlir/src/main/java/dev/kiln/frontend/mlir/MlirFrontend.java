package dev.kiln.frontend.mlir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.StepTimer;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolMessages;
import dev.kiln.target.tool.ToolRun;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The front end for {@code .mlir} files. */
public final class MlirFrontend implements Frontend {
    private static final String INPUT = MlirSource.COPY;
    private static final String LOWERED = "lowered.mlir";
    private static final String MERGED = "merged.mlir";
    private static final String OUTPUT = "output.ll";

    /** Creates the provider; it looks for no tool yet. */
    public MlirFrontend() {}

    @Override
    public String id() {
        return "mlir";
    }

    @Override
    public Set<String> languages() {
        return Set.of("mlir");
    }

    @Override
    public List<TargetAttribute> attachedTargets(KernelModule module) {
        return new MlirSource(module).attachedTargets();
    }

    @Override
    public Optional<KernelModule> sample(KernelModule like) {
        return Optional.of(
                KernelModule.of("mlir", "sample.mlir", "gpu.module @m { gpu.func @k() kernel { gpu.return } }"));
    }

    @Override
    public String fingerprint(CompileOptions options) {
        return Fingerprints.ofCode(getClass()) + " "
                + MlirTools.find(options).map(MlirTools::fingerprint).orElse("no tools");
    }

    @Override
    public Translation translate(
            KernelModule module, Target target, TargetAttribute attribute, CompileOptions options) {
        StepTimer timer = StepTimer.start(attribute, options);
        var source = new MlirSource(module);
        MlirTools tools = MlirTools.require(options, module.name());
        var lowering = new Lowering(source, target.mlirDialect().orElse(""), attribute.chip());
        try (var folder = ScratchFolder.create()) {
            folder.write(INPUT, lowering.input().getBytes(UTF_8));
            List<Diagnostic> warnings = new ArrayList<>();
            try (var run = ToolRun.start(tools.opt(), lowering.arguments(folder, INPUT, LOWERED), folder)) {
                warnings.addAll(ToolMessages.await(run, options, INPUT, module.name()));
            }
            warnings.removeIf(Lowering::isNoise);
            var signatures = new Signatures(GpuModule.parseAll(Lowering.outlined(folder)), module, warnings);
            String merged =
                    Merger.merge(new String(folder.read(LOWERED), UTF_8), lowering.dialect(), signatures, source);
            timer.finished("mlir-opt");

            folder.write(MERGED, lowering.repair(merged).getBytes(UTF_8));
            var arguments = List.of("--mlir-to-llvmir", "--no-implicit-module", Lowering.BRIEF, MERGED, "-o", OUTPUT);
            try (var run = ToolRun.start(tools.translate(), arguments, folder)) {
                warnings.addAll(ToolMessages.await(run, options, INPUT, module.name()));
            }
            String ir = lowering.finish(new String(folder.read(OUTPUT), UTF_8));
            timer.finished("mlir-translate");
            return Translation.of(module.withSource("ll", ir.getBytes(UTF_8))).withWarnings(warnings);
        }
    }

    @Override
    public List<Finding> diagnose(CompileOptions options) {
        return MlirTools.find(options)
                .map(tools -> List.of(
                        Finding.found("mlir-opt", tools.opt().toString()),
                        Finding.found("mlir-translate", tools.translate().toString())))
                .orElse(List.of(Finding.missing(
                        "mlir-opt and mlir-translate",
                        "not found, so .mlir files cannot be compiled",
                        MlirTools.REMEDY)));
    }
}
