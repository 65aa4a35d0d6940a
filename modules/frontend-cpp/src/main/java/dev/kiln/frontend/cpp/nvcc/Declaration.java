package dev.kiln.frontend.cpp.nvcc;

import java.util.ArrayList;
import java.util.List;

/** A function as a demangler prints it, such as {@code void ns::sum<float, 4u>(float const*, int)}. */
record Declaration(String name, List<String> parameters) {
    /** A name with no parentheses, which is what an {@code extern "C"} function has, gets no parameters. */
    static Declaration parse(String demangled) {
        String text = demangled.replace("(anonymous namespace)::", "");
        text = text.startsWith("void ") ? text.substring("void ".length()) : text;
        if (!text.endsWith(")")) {
            return new Declaration(text, List.of());
        }
        int open = text.length() - 1;
        for (int depth = 1; depth > 0 && open > 0; ) {
            char c = text.charAt(--open);
            depth += c == ')' ? 1 : c == '(' ? -1 : 0;
        }
        return new Declaration(text.substring(0, open), split(text.substring(open + 1, text.length() - 1)));
    }

    List<String> templateArguments() {
        return name.endsWith(">") ? split(name.substring(name.indexOf('<') + 1, name.length() - 1)) : List.of();
    }

    /** Splits at the commas that no bracket holds. */
    private static List<String> split(String list) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            switch (list.charAt(i)) {
                case '(', '<', '[', '{' -> depth++;
                case ')', '>', ']', '}' -> depth--;
                case ',' -> {
                    if (depth == 0) {
                        parts.add(list.substring(start, i).strip());
                        start = i + 1;
                    }
                }
                default -> {}
            }
        }
        if (!list.isEmpty()) {
            parts.add(list.substring(start).strip());
        }
        return parts;
    }
}
