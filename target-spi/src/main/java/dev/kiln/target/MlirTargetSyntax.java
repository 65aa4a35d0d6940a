package dev.kiln.target;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** MLIR's spelling of a target: {@code #nvvm.target<O = 3, chip = "sm_90", flags = {ftz}>}. */
final class MlirTargetSyntax {
    /** What MLIR prints outside {@code flags}, in its order. */
    private static final List<String> OUTER_KEYS = List.of("O", "triple", "chip", "features", "abi", "flags", "link");

    private MlirTargetSyntax() {}

    static TargetAttribute parse(Cursor in) {
        in.expect("#");
        TargetAttribute target = TargetAttribute.of(in.word("", "a dialect"), "");
        in.expect(".target");
        if (!in.take("<") || in.take(">")) {
            return target;
        }
        Set<String> seen = new HashSet<>();
        do {
            String key = in.word("", "a key");
            if (!seen.add(key)) {
                throw in.error("'" + key + "' is given twice");
            }
            in.expect("=");
            target = switch (key) {
                case "chip" -> target.withChip(in.quoted());
                case "flags" -> flags(in, target);
                case "features" -> target.with(key, split(in.quoted()));
                case "verifyTarget" -> {
                    // It switches a check of MLIR operations, which are gone by the time Kiln sees the IR.
                    in.word("", "true or false");
                    yield target;
                }
                default -> target.with(key, values(in));
            };
        } while (in.take(","));
        in.expect(">");
        return target;
    }

    private static TargetAttribute flags(Cursor in, TargetAttribute start) {
        TargetAttribute target = start;
        in.expect("{");
        if (in.take("}")) {
            return target;
        }
        do {
            String key = in.sees("\"") ? in.quoted() : in.word("-", "a flag");
            if (!key.matches("[\\w-]+")) {
                throw in.error("a flag is made of letters, digits, '_' and '-'");
            }
            target = in.take("=") ? target.with(key, values(in)) : target.withFlag(key, true);
        } while (in.take(","));
        in.expect("}");
        return target;
    }

    private static List<String> values(Cursor in) {
        if (!in.take("[")) {
            return List.of(scalar(in));
        }
        List<String> values = new ArrayList<>();
        while (!in.take("]")) {
            if (!values.isEmpty()) {
                in.expect(",");
            }
            values.add(scalar(in));
        }
        return values;
    }

    private static String scalar(Cursor in) {
        if (in.sees("\"")) {
            return in.quoted();
        }
        String value = in.word("-", "a value").toLowerCase(Locale.ROOT);
        if (in.take(":")) {
            in.word("", "a type");
        }
        return value;
    }

    private static List<String> split(String features) {
        return features.isEmpty() ? List.of() : List.of(features.split(",", -1));
    }

    static String print(TargetAttribute target, String dialect) {
        var parts = new StringJoiner(", ", "<", ">").setEmptyValue("");
        for (String key : OUTER_KEYS) {
            List<String> values = target.values(key);
            String text = switch (key) {
                case "chip" -> target.chip().isEmpty() ? "" : Cursor.quote(target.chip());
                case "flags" -> printFlags(target);
                case "O" -> target.value(key).orElse("");
                case "link" -> values.isEmpty() ? "" : list(values);
                default -> values.isEmpty() ? "" : Cursor.quote(String.join(",", values));
            };
            if (!text.isEmpty()) {
                parts.add(key + " = " + text);
            }
        }
        return "#" + dialect + ".target" + parts;
    }

    private static String printFlags(TargetAttribute target) {
        var flags = new StringJoiner(", ", "{", "}").setEmptyValue("");
        target.options().forEach((key, values) -> {
            if (OUTER_KEYS.contains(key)) {
                return;
            }
            if (values.equals(List.of("true"))) {
                flags.add(key.replace('-', '_'));
            } else if (values.equals(List.of("false"))) {
                flags.add(key.replace('-', '_') + " = false");
            } else {
                flags.add(Cursor.quote(key) + " = " + list(values));
            }
        });
        return flags.toString();
    }

    private static String list(List<String> values) {
        return "[" + String.join(", ", values.stream().map(Cursor::quote).toList()) + "]";
    }
}
