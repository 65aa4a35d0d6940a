package dev.kiln.testing;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Assumptions;

/** A vendor's real C header, and the C compiler's flags for it. */
public record CHeader(String name, List<String> flags) {
    public static CHeader cuda() {
        Path toolkit = Needs.cudaToolkit();
        Path conda = toolkit.resolve("targets/x86_64-linux/include");
        Path folder = Files.isDirectory(conda) ? conda : toolkit.resolve("include");
        return of(folder, "cuda.h", "-I" + folder);
    }

    /** Returns the system's HIP header: conda-forge's package has only the library. */
    public static CHeader hip() {
        return of(Path.of("/usr/include"), "hip/hip_runtime_api.h", "-D__HIP_PLATFORM_AMD__");
    }

    private static CHeader of(Path folder, String name, String flag) {
        Assumptions.assumeTrue(Files.exists(folder.resolve(name)), "needs " + name + "; .ci/run installs it");
        return new CHeader(name, List.of(flag));
    }

    /** Returns the static int fields of a class, by name. */
    public static Map<String, Long> constantsOf(Class<?> type) throws IllegalAccessException {
        Map<String, Long> constants = new TreeMap<>();
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) && field.getType() == int.class) {
                field.setAccessible(true);
                constants.put(field.getName(), field.getLong(null));
            }
        }
        return constants;
    }

    /** Runs the C compiler with this header in reach. */
    public void compile(Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(Needs.tool("gcc", "cc")));
        command.addAll(flags);
        command.addAll(List.of(arguments));
        Run.of(Map.of(), command).output();
    }

    /** Returns what a C program prints for each expression, under the same key. */
    public Map<String, Long> evaluate(Map<String, String> expressions, Path folder) throws IOException {
        var source = new StringBuilder(
                "#include <stddef.h>\n#include <stdio.h>\n#include <" + name + ">\nint main(void) {\n");
        expressions.forEach((key, expression) ->
                source.append("printf(\"%s %%ld\\n\", (long) (%s));\n".formatted(key, expression)));
        Path program = folder.resolve("constants");
        compile(Files.writeString(folder.resolve("constants.c"), source + "}\n"), "-o", program);
        Map<String, Long> values = new TreeMap<>();
        for (String line : Run.of(program).output().lines().toList()) {
            String[] parts = line.split(" ", 2);
            values.put(parts[0], Long.parseLong(parts[1]));
        }
        return values;
    }
}
