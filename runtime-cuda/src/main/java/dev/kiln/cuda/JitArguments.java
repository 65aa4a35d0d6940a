package dev.kiln.cuda;

import dev.kiln.target.CompileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the driver's JIT those of ptxas's arguments for which it has an option, and refuses the rest. */
final class JitArguments {
    private JitArguments() {}

    /** Returns whether the arguments ask for a verbose log. */
    static boolean apply(List<String> arguments, JitOptions options) {
        boolean verbose = false;
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty()) {
            String argument = rest.remove();
            String[] parts = argument.split("=", 2);
            switch (parts[0]) {
                case "-v", "--verbose" -> {
                    options.set(CudaHeader.CU_JIT_LOG_VERBOSE, 1);
                    verbose = true;
                }
                case "-g", "--device-debug" -> options.set(CudaHeader.CU_JIT_GENERATE_DEBUG_INFO, 1);
                case "-lineinfo", "--generate-line-info" -> options.set(CudaHeader.CU_JIT_GENERATE_LINE_INFO, 1);
                case "-O0", "-O1", "-O2", "-O3", "-O4" ->
                    options.set(CudaHeader.CU_JIT_OPTIMIZATION_LEVEL, argument.charAt(2) - '0');
                case "-maxrregcount", "--maxrregcount" ->
                    options.set(
                            CudaHeader.CU_JIT_MAX_REGISTERS,
                            count(parts[0], parts.length > 1 ? parts[1] : rest.poll()));
                default ->
                    throw new CompileException("the driver's assembler has no option '" + argument
                            + "'. It takes -v, -g, -lineinfo, -O0 to -O4 and --maxrregcount; for others choose ptxas");
            }
        }
        return verbose;
    }

    private static int count(String name, @Nullable String value) {
        if (value == null || !value.matches("[0-9]{1,4}")) {
            throw new CompileException(
                    name + " needs a number of registers" + (value == null ? "" : ", not '" + value + "'"));
        }
        return Integer.parseInt(value);
    }
}
