package dev.kiln.frontend.mlir;

import dev.kiln.frontend.mlir.GpuModule.Member;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The parameter types of each {@code gpu.func} kernel, which lowering flattens into pointers and integers. */
final class Signatures {
    private final Map<List<String>, String> byKernel = new HashMap<>();

    /** A kernel with a type that Kiln cannot describe gets a warning, and keeps its flat parameters. */
    Signatures(List<GpuModule> modules, KernelModule source, List<Diagnostic> warnings) {
        for (GpuModule module : modules) {
            for (Member member : module.members()) {
                String header = Syntax.mask(member.header());
                if (!header.startsWith("gpu.func ") || !header.contains(" kernel ")) {
                    continue;
                }
                try {
                    byKernel.put(List.of(module.name(), member.name()), read(header));
                } catch (IllegalArgumentException e) {
                    if (source.signature().isEmpty()) {
                        String message = "kernel " + member.name() + " takes each memref as the pointers and integers"
                                + " of its descriptor, because Kiln " + e.getMessage();
                        warnings.add(Diagnostic.warning(message).at(source.name(), 0, 0));
                    }
                }
            }
        }
    }

    Optional<String> of(GpuModule module, Member kernel) {
        return Optional.ofNullable(byKernel.get(List.of(module.name(), kernel.name())));
    }

    private static String read(String header) {
        var types = new StringJoiner(", ");
        for (String parameter : Syntax.items(header, header.indexOf('('))) {
            String rest = parameter.substring(parameter.indexOf(':') + 1).strip();
            int end = 0;
            while (end < rest.length() && rest.charAt(end) != ' ') {
                end = Syntax.afterBrackets(rest, end);
            }
            types.add(describe(rest.substring(0, end)));
        }
        Parameter.parseList(types.toString());
        return types.toString();
    }

    private static String describe(String type) {
        if (!type.matches("vector<\\d{1,4}x\\w+>")) {
            return type;
        }
        int x = type.indexOf('x');
        int size = Integer.parseInt(type, "vector<".length(), x, 10)
                * ElementType.parse(type.substring(x + 1, type.length() - 1)).size();
        int padded = Integer.highestOneBit(2 * size - 1);
        return "bytes<" + padded + ", " + padded + ">";
    }
}
