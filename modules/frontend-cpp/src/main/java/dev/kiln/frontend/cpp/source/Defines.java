package dev.kiln.frontend.cpp.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The user's macros. They follow the prelude, which a name such as {@code T} would break.
 *
 * @param arguments the macros that configure the C library, and so must come first all the same
 * @param text the directives that define the others
 */
public record Defines(List<String> arguments, String text) {
    public static Defines of(List<String> definitions) {
        List<String> arguments = new ArrayList<>();
        var text = new StringBuilder();
        for (String definition : definitions) {
            String[] parts = definition.lines().findFirst().orElse("").split("=", 2);
            String name = parts[0].split("\\(", 2)[0];
            if (name.startsWith("_") || name.equals("NDEBUG")) {
                Collections.addAll(arguments, "-D", definition);
            } else {
                String value = parts.length == 1 ? "1" : parts[1];
                // The empty line absorbs a final backslash.
                text.append("#line 1 \"<command line>\"\n#undef " + name + "\n#line 1\n#define " + parts[0] + " "
                        + value + "\n\n");
            }
        }
        return new Defines(arguments, text.toString());
    }
}
