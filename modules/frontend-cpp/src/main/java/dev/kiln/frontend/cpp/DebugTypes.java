package dev.kiln.frontend.cpp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a function's C++ name and parameter types from the debug nodes that clang printed. */
final class DebugTypes {
    private static final Set<String> TRANSPARENT =
            Set.of("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type");

    private final Map<String, String> nodes = new HashMap<>();

    DebugTypes(List<String> lines) {
        for (String line : lines) {
            int equals = line.startsWith("!") ? line.indexOf(" = ") : -1;
            if (equals > 0) {
                nodes.put(line.substring(0, equals), line.substring(equals + " = ".length()));
            }
        }
    }

    /** Returns a name such as {@code ns::reduce<float>}, escaped as in IR, with no anonymous namespace; or "". */
    String qualifiedName(String function) {
        var name = new StringBuilder(field(function, "name"));
        for (String scope = field(function, "scope"); !scope.isEmpty(); scope = field(scope, "scope")) {
            if (!field(scope, "name").isEmpty()) {
                name.insert(0, field(scope, "name") + "::");
            }
        }
        // People write reduce<float, 256>, whatever the type of the number.
        return name.indexOf("<") < 0 ? name.toString() : name.toString().replaceAll("\\b(\\d+)[UL]+\\b", "$1");
    }

    /** Returns for each parameter the element type that it points to, such as {@code f32}, or "". */
    List<String> pointees(String function) {
        String tuple = nodes.getOrDefault(field(field(function, "type"), "types"), "!{}");
        String[] types = tuple.substring(2, tuple.length() - 1).split(", ", -1);
        List<String> pointees = new ArrayList<>();
        for (int i = 1; i < types.length; i++) {
            String type = underlying(types[i]);
            pointees.add(
                    field(type, "tag").equals("DW_TAG_pointer_type")
                            ? element(underlying(field(type, "baseType")))
                            : "");
        }
        return pointees;
    }

    /** A pointer to bytes may view any memory, as in C++. */
    private String element(String type) {
        String name = field(type, "name");
        if (name.equals("__half") || name.equals("_Float16")) {
            return "f16";
        }
        String size = field(type, "size");
        return switch (field(type, "encoding")) {
            case "DW_ATE_float" -> size.equals("32") || size.equals("64") ? "f" + size : "";
            case "DW_ATE_signed", "DW_ATE_unsigned" -> Set.of("16", "32", "64").contains(size) ? "i" + size : "";
            default -> "";
        };
    }

    private String underlying(String type) {
        String result = type;
        while (TRANSPARENT.contains(field(result, "tag"))) {
            result = field(result, "baseType");
        }
        return result;
    }

    private String field(String node, String key) {
        String text = nodes.getOrDefault(node, "");
        int at = text.contains("(" + key + ": ") ? text.indexOf("(" + key + ": ") : text.indexOf(" " + key + ": ");
        if (at < 0) {
            return "";
        }
        int start = at + key.length() + 3;
        if (text.startsWith("\"", start)) {
            return text.substring(start + 1, text.indexOf('"', start + 1));
        }
        int comma = text.indexOf(',', start);
        return text.substring(start, comma < 0 ? text.length() - 1 : comma);
    }
}
