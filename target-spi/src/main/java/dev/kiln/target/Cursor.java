package dev.kiln.target;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Scans the one-line notations for targets and signatures. White space between tokens is skipped. */
abstract class Cursor {
    private static final int SHOWN = 200;

    private final String text;
    private int at;

    Cursor(String text) {
        this.text = text;
    }

    /** Makes the exception that suits the notation. */
    abstract RuntimeException failure(String description);

    final RuntimeException error(String problem) {
        String shown = text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text;
        return failure("'" + shown + "': " + problem + " at column " + (at + 1));
    }

    final boolean atEnd() {
        skipSpace();
        return at == text.length();
    }

    final boolean sees(String token) {
        skipSpace();
        return text.startsWith(token, at);
    }

    final boolean seesDigit() {
        return !atEnd() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
    }

    final boolean take(String token) {
        boolean seen = sees(token);
        if (seen) {
            at += token.length();
        }
        return seen;
    }

    final void expect(String token) {
        if (!take(token)) {
            throw error("expected '" + token + "'");
        }
    }

    final void expectEnd() {
        if (!atEnd()) {
            throw error("unexpected text");
        }
    }

    /** Reads ASCII letters, digits, '_' and any of {@code extra}. */
    final String word(String extra, String what) {
        skipSpace();
        int start = at;
        while (at < text.length() && (isWordPart(text.charAt(at)) || extra.indexOf(text.charAt(at)) >= 0)) {
            at++;
        }
        if (at == start) {
            throw error("expected " + what);
        }
        return text.substring(start, at);
    }

    final String upTo(char stop) {
        int end = text.indexOf(stop, at);
        String part = text.substring(at, end < 0 ? text.length() : end);
        at += part.length();
        return part.strip();
    }

    final long number() {
        boolean negative = take("-");
        if (!seesDigit()) {
            throw error("expected a number");
        }
        int start = at;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        if (at - start > 18) {
            throw error("the number is too large");
        }
        long value = Long.parseLong(text, start, at, 10);
        return negative ? -value : value;
    }

    /** Reads a string in double quotes, with MLIR's escapes. */
    final String quoted() {
        expect("\"");
        var bytes = new ByteArrayOutputStream();
        while (at < text.length()) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            if (c == '"') {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            if (c == '\\') {
                bytes.write(escape());
            } else {
                bytes.writeBytes(Character.toString(c).getBytes(StandardCharsets.UTF_8));
            }
        }
        throw error("the closing quote is missing");
    }

    static String quote(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private int escape() {
        int simple = at < text.length() ? "\\\"nt".indexOf(text.charAt(at)) : -1;
        if (simple >= 0) {
            at++;
            return "\\\"\n\t".charAt(simple);
        }
        if (at + 2 > text.length()
                || !HexFormat.isHexDigit(text.charAt(at))
                || !HexFormat.isHexDigit(text.charAt(at + 1))) {
            throw error("unknown escape; write \\\\ for a backslash");
        }
        at += 2;
        return HexFormat.fromHexDigits(text, at - 2, at);
    }

    private static boolean isWordPart(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '_');
    }

    private void skipSpace() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }
}
