package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.GpuModule.Member;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reports the operations that no pass lowered. mlir-translate would blame a file that the user never saw. */
final class Leftovers {
    private static final String CAST = "builtin.unrealized_conversion_cast";
    private static final String NAN_ATOMICS = "an atomic maximumf or minimumf has no equivalent in LLVM 20, which Kiln"
            + " compiles with. Use maxnumf or minnumf, which ignore a NaN";
    private static final Pattern OPERATION =
            Pattern.compile(" *+(?:%[^=]*+= )?\"?((?!llvm\\.|nvvm\\.|rocdl\\.)[a-z]\\w*+\\.[\\w.]++)");

    private Leftovers() {}

    static void refuse(List<GpuModule> modules, MlirSource source) {
        Map<String, Diagnostic> errors = new LinkedHashMap<>();
        for (GpuModule module : modules) {
            for (Member member : module.members()) {
                for (String line : (member.header() + "\n" + member.body()).split("\n", -1)) {
                    Matcher operation = OPERATION.matcher(line);
                    if (operation.lookingAt()) {
                        errors.computeIfAbsent(operation.group(1), name -> source.errorAt(line, message(name)));
                    } else if (line.contains("llvm.atomicrmw fmaximum") || line.contains("llvm.atomicrmw fminimum")) {
                        errors.putIfAbsent(NAN_ATOMICS, source.errorAt(line, NAN_ATOMICS));
                    }
                }
            }
        }
        // Casts surround every such operation.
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
