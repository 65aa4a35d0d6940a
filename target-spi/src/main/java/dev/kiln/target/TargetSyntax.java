package dev.kiln.target;

import java.util.Locale;

/** The short spelling of a target: {@code NAME[:CHIP][,KEY=VALUE|,FLAG]...}, or a bare chip. */
final class TargetSyntax extends Cursor {
    private static final int MAX_LENGTH = 1 << 14;

    private TargetSyntax(String text) {
        super(text);
    }

    static TargetAttribute parse(String text) {
        var in = new TargetSyntax(text);
        if (text.length() > MAX_LENGTH) {
            throw in.error("longer than " + MAX_LENGTH + " characters");
        }
        TargetAttribute target = in.sees("#") ? MlirTargetSyntax.parse(in) : in.shortForm();
        in.expectEnd();
        return target;
    }

    private TargetAttribute shortForm() {
        TargetAttribute target = head(word(":+-.", "a target or a chip"));
        while (take(",")) {
            String key = word("-", "a key or a flag (quote a value that holds a comma)");
            String value = "true";
            if (take("=")) {
                value = sees("\"") ? quoted() : upTo(',');
            }
            String lower = value.toLowerCase(Locale.ROOT);
            target = target.plus(key, lower.equals("true") || lower.equals("false") ? lower : value);
        }
        return target;
    }

    /** Only installed targets know their chips. A digit is the guess here, and the compiler corrects it. */
    private TargetAttribute head(String head) {
        int colon = head.indexOf(':');
        if (colon == 0 || head.endsWith(":")) {
            throw error("expected NAME or NAME:CHIP");
        }
        String first = colon < 0 ? head : head.substring(0, colon);
        boolean targetId = head.endsWith("+") || head.endsWith("-");
        boolean digit = false;
        for (int i = 0; i < first.length(); i++) {
            digit |= Character.isDigit(first.charAt(i));
        }
        if (digit && (colon < 0 || targetId)) {
            return TargetAttribute.of("", head);
        }
        return TargetAttribute.of(first, colon < 0 ? "" : head.substring(colon + 1));
    }

    static String print(TargetAttribute target) {
        var text = new StringBuilder(target.name());
        text.append(target.name().isEmpty() || target.chip().isEmpty() ? "" : ":")
                .append(target.chip());
        for (var option : target.options().entrySet()) {
            for (String value : option.getValue()) {
                text.append(',').append(option.getKey());
                if (!value.equals("true")) {
                    boolean plain = !value.contains(",") && !value.contains("\"") && value.equals(value.strip());
                    text.append('=').append(plain ? value : quote(value));
                }
            }
        }
        return text.toString();
    }

    @Override
    RuntimeException failure(String description) {
        return new InvalidTargetException("cannot read target " + description
                + ". Write NAME[:CHIP][,KEY=VALUE|,FLAG]..., a bare chip, or MLIR's #DIALECT.target<...>");
    }
}
