package dev.kiln.nvptx.tools;

import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.TargetAttribute;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The arguments that ptxas gets, whether it runs as a program or inside nvJitLink. */
public final class PtxasArguments {
    /** MLIR's flag that asks for the assembler's report. */
    public static final String DIAGNOSTICS = "collect-compiler-diagnostics";

    private PtxasArguments() {}

    static List<String> of(TargetAttribute attribute, CompileOptions options) {
        List<String> arguments = new ArrayList<>(options.toolOptions());
        arguments.addAll(attribute.values(CudaToolkits.PTXAS_OPTIONS));
        if (attribute.flag(DIAGNOSTICS)) {
            arguments.add("-v");
        }
        // ptxas warns of the flag if it is given twice, or beside the one for a debugger, which implies it.
        if (options.lineInfo()
                && Collections.disjoint(
                        arguments, List.of("-lineinfo", "--generate-line-info", "-g", "--device-debug"))) {
            arguments.add("-lineinfo");
        }
        for (String argument : arguments) {
            // ptxas warns of a level that is given twice, and refuses to optimise for a debugger.
            if (argument.equals("-g")
                    || argument.equals("--device-debug")
                    || argument.startsWith("--opt-level")
                    || (argument.startsWith("-O") && !argument.startsWith("-Of"))) {
                return arguments;
            }
        }
        arguments.addFirst("-O" + attribute.optLevel().orElse(options.optLevel()));
        return arguments;
    }
}
