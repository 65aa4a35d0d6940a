package dev.kiln.frontend.mlir;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.target.spi.Target;
import dev.kiln.target.spi.Translation;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ScratchFolder;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The front end for {@code .mlir} files. */
public final class MlirFrontend implements Frontend {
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
        try (var folder = ScratchFolder.create()) {
            return new MlirCompilation(module, target.mlirDialect().orElse(""), attribute, options, folder).run();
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
