package dev.kiln.cli;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes maps, lists and numbers as JSON, and anything else as its text. */
final class Json {
    private Json() {}

    static String of(Object value) {
        return write(value, "\n");
    }

    private static String write(Object value, String newline) {
        String inner = newline + "  ";
        return switch (value) {
            case Map<?, ?> map -> {
                var members = new StringJoiner("," + inner, "{" + inner, newline + "}").setEmptyValue("{}");
                map.forEach(
                        (key, member) -> members.add(quote(key) + ": " + write(Objects.requireNonNull(member), inner)));
                yield members.toString();
            }
            case List<?> list -> {
                var items = new StringJoiner("," + inner, "[" + inner, newline + "]").setEmptyValue("[]");
                list.forEach(item -> items.add(write(Objects.requireNonNull(item), inner)));
                yield items.toString();
            }
            case Number number -> number.toString();
            default -> quote(value);
        };
    }

    private static String quote(@Nullable Object value) {
        String text = String.valueOf(value);
        var quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ') {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
