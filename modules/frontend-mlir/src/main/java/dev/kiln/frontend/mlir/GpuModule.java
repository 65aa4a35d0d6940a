package dev.kiln.frontend.mlir;

import java.util.ArrayList;
import java.util.List;

/** A {@code gpu.module} as mlir-opt prints it: one operation to a line, nested by indentation. */
record GpuModule(String name, String header, List<Member> members) {
    /** An operation directly in the module. Its name is empty if it defines no symbol. */
    record Member(String name, String header, String body) {
        static Member of(List<String> lines) {
            String header = lines.getFirst().strip();
            return new Member(firstSymbol(header), header, String.join("\n", lines.subList(1, lines.size())));
        }

        boolean isDeclaration() {
            return body.isEmpty() && header.startsWith("llvm.func ");
        }
    }

    static List<GpuModule> parseAll(String printed) {
        List<GpuModule> modules = new ArrayList<>();
        List<String> lines = printed.lines().toList();
        int at = 0;
        while (at < lines.size()) {
            String header = lines.get(at++);
            int indent = indent(header);
            if (header.startsWith("gpu.module ", indent)) {
                List<Member> members = new ArrayList<>();
                while (at < lines.size() && indent(lines.get(at)) > indent) {
                    int first = at++;
                    while (at < lines.size() && continues(lines.get(at), indent(lines.get(first)))) {
                        at++;
                    }
                    members.add(Member.of(lines.subList(first, at)));
                }
                modules.add(new GpuModule(firstSymbol(header), header.strip(), members));
            }
        }
        return modules;
    }

    /** Returns whether this module is written in one vendor's operations and attached to that vendor alone. */
    boolean isOnlyFor(String dialect, String otherDialect) {
        return header.contains("#" + dialect + ".target")
                && !header.contains("#" + otherDialect + ".target")
                && members.stream().anyMatch(member -> member.body().contains(" " + dialect + "."));
    }

    private static boolean continues(String line, int indent) {
        return indent(line) > indent || line.startsWith("}", indent) || line.startsWith("^", indent);
    }

    private static String firstSymbol(String line) {
        String masked = Syntax.mask(line);
        int at = masked.indexOf('@');
        return at < 0 ? "" : Syntax.name(line.substring(at, Syntax.afterSymbol(masked, at)));
    }

    private static int indent(String line) {
        int indent = 0;
        while (line.startsWith(" ", indent)) {
            indent++;
        }
        return indent;
    }
}
