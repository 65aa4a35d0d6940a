package dev.kiln.frontend.cpp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The user's macros. They follow the prelude, which a name such as {@code T} would break. */
final class Defines {
    private static final Path FILE = Headers.ROOT.resolve("command-line.h");

    private Defines() {}

    /** Returns the arguments that go after the prelude's. A macro that configures the C library still comes first. */
    static List<String> arguments(List<String> definitions, Overlay overlay) {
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
        if (!text.isEmpty()) {
            overlay.put(FILE, text.toString().getBytes(UTF_8));
            Collections.addAll(arguments, "-include", FILE.toString());
        }
        return arguments;
    }
}
