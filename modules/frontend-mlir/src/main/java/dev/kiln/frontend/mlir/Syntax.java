package dev.kiln.frontend.mlir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The little of MLIR's syntax that Kiln reads itself: strings, comments, brackets and symbols. */
final class Syntax {
    private Syntax() {}

    /** Returns the text with comments and the insides of strings blanked, so that offsets still hold. */
    static String mask(String text) {
        char[] masked = text.toCharArray();
        int at = 0;
        while (at < masked.length) {
            if (masked[at] == '"') {
                for (at++; at < masked.length && masked[at] != '"' && masked[at] != '\n'; at++) {
                    if (masked[at] == '\\' && at + 1 < masked.length && masked[at + 1] != '\n') {
                        masked[at++] = ' ';
                    }
                    masked[at] = ' ';
                }
            } else if (text.startsWith("//", at)) {
                while (at < masked.length && masked[at] != '\n') {
                    masked[at++] = ' ';
                }
            }
            at++;
        }
        return new String(masked);
    }

    /** Replaces what matches outside strings and comments, and keeps the line numbers. */
    static String replace(String text, Pattern pattern, Function<MatchResult, String> replacement) {
        var result = new StringBuilder();
        int done = 0;
        for (Matcher match = pattern.matcher(mask(text)); match.find(); done = match.end()) {
            result.append(text, done, match.start()).append(replacement.apply(match));
            result.repeat(
                    '\n', (int) match.group().chars().filter(c -> c == '\n').count());
        }
        return result.append(text, done, text.length()).toString();
    }

    /** Returns 1 for an opening bracket in masked text, -1 for a closing one, and else 0. */
    static int nesting(String masked, int at) {
        return switch (masked.charAt(at)) {
            case '(', '[', '{' -> 1;
            case ')', ']', '}' -> -1;
            case '<' -> masked.startsWith("<=", at) ? 0 : 1;
            case '>' -> masked.startsWith("->", at - 1) || masked.startsWith(">= ", at) ? 0 : -1;
            default -> 0;
        };
    }

    /** Returns the offset after the bracket that closes the one at {@code open}, or the end of the text. */
    static int afterBrackets(String masked, int open) {
        int at = open;
        for (int depth = 0; at < masked.length() && (at == open || depth > 0); at++) {
            depth += nesting(masked, at);
        }
        return at;
    }

    /** Splits what the bracket at {@code open} holds at its own commas. */
    static List<String> items(String masked, int open) {
        List<String> items = new ArrayList<>();
        int close = afterBrackets(masked, open) - 1;
        int from = open + 1;
        for (int at = from, depth = 0; at <= close; depth += nesting(masked, at++)) {
            if ((at == close && at > from) || (depth == 0 && masked.charAt(at) == ',')) {
                items.add(masked.substring(from, at).strip());
                from = at + 1;
            }
        }
        return items;
    }

    /** Returns the offset after the symbol whose {@code @} is at {@code at}. */
    static int afterSymbol(String masked, int at) {
        if (masked.startsWith("@\"", at)) {
            int quote = masked.indexOf('"', at + 2);
            return quote < 0 ? masked.length() : quote + 1;
        }
        int end = at + 1;
        while (end < masked.length()
                && (Character.isLetterOrDigit(masked.charAt(end)) || "_$.-".indexOf(masked.charAt(end)) >= 0)) {
            end++;
        }
        return end;
    }

    /** Returns a symbol's name with no {@code @} and no quotes. Escapes stay. */
    static String name(String symbol) {
        return symbol.startsWith("@\"") && symbol.length() > 2
                ? symbol.substring(2, symbol.length() - 1)
                : symbol.substring(1);
    }
}
