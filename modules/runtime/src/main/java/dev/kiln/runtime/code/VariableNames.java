package dev.kiln.runtime.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** The symbols that a variable's name in the source may stand for. */
final class VariableNames {
    private VariableNames() {}

    /** Returns the name itself, then how C++ mangles it with external and with internal linkage. */
    static List<String> symbols(String name) {
        String[] parts = (name.startsWith("::") ? name.substring(2) : name).split("::", -1);
        String last = parts[parts.length - 1];
        if (parts.length == 1) {
            return List.of(last, "_ZL" + counted(last));
        }
        var scope = new StringBuilder("_ZN");
        for (int i = 0; i < parts.length - 1; i++) {
            scope.append(counted(parts[i]));
        }
        return List.of(name, scope + counted(last) + "E", scope + "L" + counted(last) + "E");
    }

    private static String counted(String identifier) {
        return identifier.getBytes(UTF_8).length + identifier;
    }
}
