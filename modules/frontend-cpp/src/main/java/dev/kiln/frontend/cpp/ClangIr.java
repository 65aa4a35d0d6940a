package dev.kiln.frontend.cpp;

import dev.kiln.target.KernelSignature;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Clang's output, line by line. Its debug information gives each kernel's C++ name and types, and is then left out. */
final class ClangIr {
    /** The variable that holds the address of the template instance that the user named. */
    static final String WANTED = "__kiln_wanted";

    private static final String DEBUG = " !dbg !";
    private static final String WARP_SIZE =
            "load i32, ptr addrspacecast (ptr addrspace(1) @__kiln_warp_size to ptr), align 4";
    /** A comma after a parameter's name, and not one in a struct's type or name. */
    private static final Pattern PARAMETER_END = Pattern.compile("(?<= %[\\w.]{1,200}), ");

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
                plain = labelled(plain, types.pointees(debugNode(line)));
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

    /** Adds the C++ name to a kernel's header, and to each pointer parameter the type of its elements. */
    private String labelled(String header, List<String> pointees) {
        int open = header.indexOf('(', header.indexOf('@')) + 1;
        int close = endOfParameters(header);
        int attributes = header.indexOf(" #", close);
        String[] parameters = PARAMETER_END.split(header.substring(open, close), -1);
        // The ABI may drop an empty struct, and then the two lists cannot be paired.
        for (int i = 0; parameters.length == pointees.size() && i < parameters.length; i++) {
            int name = parameters[i].lastIndexOf(" %");
            if (name > 0 && parameters[i].startsWith("ptr ") && !pointees.get(i).isEmpty()) {
                parameters[i] = parameters[i].substring(0, name) + " \"kiln.element\"=\"" + pointees.get(i) + "\""
                        + parameters[i].substring(name);
            }
        }
        String name = names.getOrDefault(symbol(header), "");
        return header.substring(0, open)
                + String.join(", ", parameters)
                + header.substring(close, attributes)
                + (name.isEmpty() ? "" : " \"kiln.name\"=\"" + name + "\"")
                + header.substring(attributes);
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
