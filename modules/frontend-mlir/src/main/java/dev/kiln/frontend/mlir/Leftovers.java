package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.syntax.Document;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reports the operations that no pass lowered. mlir-translate would blame a file that the user never saw. */
final class Leftovers {
    private static final String CAST = "builtin.unrealized_conversion_cast";
    private static final Set<String> TRANSLATED = Set.of("llvm", "nvvm", "rocdl");

    private Leftovers() {}

    static void refuse(Document lowered, MlirSource source) {
        Map<String, Diagnostic> errors = new LinkedHashMap<>();
        for (Operation module : lowered.root().all(GpuModules.NAME)) {
            for (Operation operation : module.all()) {
                if (!operation.is(GpuModules.NAME) && !TRANSLATED.contains(operation.dialect())) {
                    errors.computeIfAbsent(
                            operation.name(), name -> source.at(Diagnostic.error(message(name)), lowered, operation));
                }
            }
        }
        // Casts surround every such operation, so they matter only alone.
        if (errors.size() > 1) {
            errors.remove(CAST);
        }
        if (!errors.isEmpty()) {
            throw new CompileException(List.copyOf(errors.values()));
        }
    }

    private static String message(String operation) {
        return (operation.equals(CAST) ? "a type here" : operation) + " cannot be lowered to LLVM IR for this target."
                + " Rewrite it, or lower it first, to gpu, arith, math, scf, memref and vector operations";
    }
}
