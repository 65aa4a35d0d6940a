package dev.kiln.frontend.cpp;

import dev.kiln.target.KernelSignature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Clang's output, line by line. Its debug information gives each kernel's C++ name and types, and is then left out. */
final class ClangIr {
    /** The variable that holds the address of the template instance that the user named. */
    static final String WANTED = "__kiln_wanted";

    private static final String DEBUG = " !dbg !";
    private static final String WARP_SIZE =
            "load i32, ptr addrspacecast (ptr addrspace(1) @__kiln_warp_size to ptr), align 4";

    private final List<String> lines;
    private final String wanted;
    private final DebugTypes types;
    private final Map<String, String> names = new HashMap<>();

    ClangIr(String ir, String wanted) {
        lines = ir.lines().toList();
        this.wanted = wanted;
        types = new DebugTypes(lines);
        String wantedSymbol = "";
        for (String line : lines) {
            if (line.startsWith("@" + WANTED + " ")) {
                wantedSymbol = line.substring(line.indexOf('@', 1) + 1).split("[ ,]", 2)[0];
            } else if (isKernel(line)) {
                String symbol = symbol(line);
                String name = types.qualifiedName(debugNode(line));
                names.put(symbol, symbol.equals(wantedSymbol) && !answers(symbol, name) ? escape(wanted) : name);
            }
        }
    }

    boolean hasNoKernel() {
        return names.isEmpty();
    }

    boolean hasWantedKernel() {
        return names.entrySet().stream().anyMatch(kernel -> answers(kernel.getKey(), kernel.getValue()));
    }

    String forKiln() {
        var out = new StringBuilder();
        boolean readsWarpSize = false;
        boolean declaresWarpSize = false;
        for (String line : lines) {
            if (line.startsWith("    #dbg_")
                    || line.startsWith("!llvm.dbg.cu")
                    || line.startsWith("@" + WANTED + " ")) {
                continue;
            }
            String plain = withoutDebugInfo(line);
            if (isKernel(line)) {
                int at = plain.indexOf(" #", endOfParameters(plain));
                plain = plain.substring(0, at) + labels(line) + plain.substring(at);
            } else if (line.startsWith("  %") && line.contains(WARP_SIZE)) {
                plain = line.substring(0, line.indexOf(WARP_SIZE)) + "call i32 @kiln.subgroup_size()";
                readsWarpSize = true;
            } else if (line.startsWith("@llvm.compiler.used ")) {
                // It keeps symbols for a vendor's runtime to look up, and Kiln's looks up none.
                continue;
            }
            declaresWarpSize |= line.startsWith("declare ") && line.contains("@kiln.subgroup_size(");
            out.append(plain).append('\n');
        }
        return out + (readsWarpSize && !declaresWarpSize ? "declare i32 @kiln.subgroup_size()\n" : "");
    }

    private boolean answers(String symbol, String name) {
        return !name.isEmpty()
                && KernelSignature.of(symbol, List.of()).withName(name).answersTo(wanted);
    }

    /** Loops refer to debug nodes, so each keeps its number and loses its content. */
    private static String withoutDebugInfo(String line) {
        if (line.startsWith("!")) {
            int equals = line.indexOf(" = ");
            boolean debug = line.startsWith(" = !DI", equals) || line.startsWith(" = distinct !DI", equals);
            return debug ? line.substring(0, equals) + " = !{!\"\"}" : line;
        }
        int at = line.indexOf(DEBUG, line.lastIndexOf('"'));
        if (at < 1) {
            return line;
        }
        int end = at + DEBUG.length() + debugNode(line).length() - 1;
        return line.substring(0, line.charAt(at - 1) == ',' ? at - 1 : at) + line.substring(end);
    }

    private String labels(String header) {
        String name = names.getOrDefault(symbol(header), "");
        String signature = signature(header);
        return (name.isEmpty() ? "" : " \"kiln.name\"=\"" + name + "\"")
                + (signature.isEmpty() ? "" : " \"kiln.signature\"=\"" + signature + "\"");
    }

    /** Returns "" if a parameter is a struct, which the pipeline describes better by itself. */
    private String signature(String header) {
        List<String> pointees = types.pointees(debugNode(header));
        List<String> parameters = parameters(header);
        if (pointees.size() != parameters.size()) {
            return "";
        }
        var signature = new StringJoiner(", ");
        for (int i = 0; i < parameters.size(); i++) {
            String parameter = parameters.get(i);
            String type = parameter.split(" ", 2)[0];
            String known = switch (type) {
                case "i1", "i8", "i16", "i32", "i64" -> type;
                case "half" -> "f16";
                case "float" -> "f32";
                case "double" -> "f64";
                case "ptr" -> pointees.get(i).isEmpty() ? "ptr" : "ptr<" + pointees.get(i) + ">";
                default -> "";
            };
            if (known.isEmpty() || parameter.contains(" byval(") || parameter.contains(" byref(")) {
                return "";
            }
            signature.add(known);
        }
        return signature.toString();
    }

    /** A struct's name may hold a comma. That changes the count, and such a kernel gets no signature anyway. */
    private static List<String> parameters(String header) {
        String list = header.substring(header.indexOf('(', header.indexOf('@')) + 1, endOfParameters(header));
        return list.isEmpty() ? List.of() : List.of(list.split(", ", -1));
    }

    private static int endOfParameters(String header) {
        return header.lastIndexOf(')', header.lastIndexOf(" #"));
    }

    private static boolean isKernel(String line) {
        return line.startsWith("define ")
                && (line.contains(" ptx_kernel void @") || line.contains(" amdgpu_kernel void @"));
    }

    private static String symbol(String header) {
        int at = header.indexOf('@') + 1;
        return header.substring(at, header.indexOf('(', at));
    }

    /** Returns the node that a line's {@code !dbg} names, such as {@code !12}, or "". */
    private static String debugNode(String line) {
        int at = line.lastIndexOf(DEBUG);
        if (at < 0) {
            return "";
        }
        int end = at + DEBUG.length();
        while (end < line.length() && Character.isDigit(line.charAt(end))) {
            end++;
        }
        return line.substring(at + DEBUG.length() - 1, end);
    }

    private static String escape(String text) {
        return text.replace("\\", "\\5C").replace("\"", "\\22");
    }
}
