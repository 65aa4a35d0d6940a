package dev.kiln.llvm.compat;

import dev.kiln.llvm.compat.Tokens.Item;

/** Function and parameter attributes that LLVM 20 spells otherwise, or lacks. Each method takes the keyword's token. */
final class Attributes {
    private Attributes() {}

    /** LLVM 20 reads every form, but only {@code nocapture} reaches its optimiser. */
    static void captures(Tokens tokens, Edits edits, int token) {
        if (tokens.opens(token + 1, '(')) {
            boolean none = tokens.is(token + 2, "none") && tokens.last(token + 1) == token + 3;
            edits.replace(token, tokens.last(token + 1), none ? "nocapture" : "");
        }
    }

    /** An effect on a kind of memory that LLVM 20 does not know becomes an effect on all memory. */
    static void memory(Tokens tokens, Edits edits, int token) {
        if (tokens.opens(token + 1, '(')) {
            for (Item item : tokens.items(token + 1)) {
                if (tokens.startsWith(item.from(), "errnomem") || tokens.startsWith(item.from(), "target_mem")) {
                    edits.replace(token, tokens.last(token + 1), "memory(readwrite)");
                    return;
                }
            }
        }
    }

    /** A promise to the optimiser becomes a string, which means nothing. Removing it could leave an empty group. */
    static void hint(Tokens tokens, Edits edits, int token) {
        int last = tokens.opens(token + 1, '(') ? tokens.last(token + 1) : token;
        edits.replace(token, last, "\"" + tokens.text(token) + "\"");
    }

    /** Reads {@code denormal_fpenv(OUTPUT|INPUT, float: OUTPUT|INPUT)}, where either half and each input may be absent. */
    static void denormals(Tokens tokens, Edits edits, int token) {
        if (!tokens.opens(token + 1, '(')) {
            return;
        }
        var strings = new StringBuilder();
        for (Item item : tokens.items(token + 1)) {
            boolean onlyFloat = tokens.is(item.from(), "float:");
            int output = onlyFloat ? item.from() + 1 : item.from();
            int input = tokens.first(output + 1) == '|' ? output + 2 : output;
            if (input + 1 != item.to()) {
                throw tokens.error(output, "expected a denormal mode, or two joined by '|'");
            }
            strings.append(onlyFloat ? " \"denormal-fp-math-f32\"=\"" : " \"denormal-fp-math\"=\"")
                    .append(mode(tokens, output))
                    .append(',')
                    .append(mode(tokens, input))
                    .append('"');
        }
        edits.replace(token, tokens.last(token + 1), strings.toString().strip());
    }

    private static String mode(Tokens tokens, int token) {
        return switch (tokens.text(token)) {
            case "ieee", "dynamic" -> tokens.text(token);
            case "preservesign" -> "preserve-sign";
            case "positivezero" -> "positive-zero";
            default ->
                throw tokens.error(token, "expected a denormal mode: ieee, preservesign, positivezero or dynamic");
        };
    }
}
