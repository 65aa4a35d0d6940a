package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kiln.target.InvalidBinaryException;

/** Splits PTX into directives, names, numbers, strings and punctuation, leaving out comments. */
final class PtxLexer {
    private final byte[] text;
    private final String place;
    private int at;
    private String token = "";

    PtxLexer(byte[] text, String place) {
        this.text = text;
        this.place = place;
        next();
    }

    /** Returns the token to come, or "" at the end. */
    String peek() {
        return token;
    }

    String next() {
        String current = token;
        skipSpace();
        int start = at;
        if (at < text.length) {
            byte first = text[at++];
            if (first == '"') {
                skipString();
            } else if (first == '.' || first == '%' || isWord(first)) {
                boolean number = first >= '0' && first <= '9';
                while (at < text.length && (isWord(text[at]) || (number && text[at] == '.'))) {
                    at++;
                }
            }
        }
        token = new String(text, start, at - start, ISO_8859_1);
        return current;
    }

    boolean mentions(String word) {
        return new String(text, ISO_8859_1).contains(word);
    }

    /** Moves on to the next brace, or to the end, and makes no tokens of what lies between. */
    void skipToBrace() {
        if (token.equals("{") || token.equals("}")) {
            return;
        }
        while (at < text.length && text[at] != '{' && text[at] != '}') {
            if (text[at] == '/') {
                int slash = at;
                skipSpace();
                at = Math.max(at, slash + 1);
            } else if (text[at++] == '"') {
                skipString();
            }
        }
        next();
    }

    /** Returns the next token of something that is not yet complete. */
    String require(String what) {
        if (token.isEmpty()) {
            throw invalid("it is truncated, for it ends inside " + what);
        }
        return next();
    }

    boolean take(String expected) {
        if (!token.equals(expected)) {
            return false;
        }
        next();
        return true;
    }

    void expect(String expected, String what) {
        String found = require(what);
        if (!found.equals(expected)) {
            throw invalid("expected '" + expected + "' in " + what + ", not '" + shortened(found) + "'");
        }
    }

    long number(String what) {
        String found = require(what);
        String digits = found.endsWith("U") ? found.substring(0, found.length() - 1) : found;
        try {
            return digits.startsWith("0b") ? Long.parseLong(digits.substring(2), 2) : Long.decode(digits);
        } catch (NumberFormatException e) {
            throw invalid("expected a number in " + what + ", not '" + shortened(found) + "'");
        }
    }

    InvalidBinaryException invalid(String problem) {
        int line = 1;
        for (int i = 0; i < at; i++) {
            line += text[i] == '\n' ? 1 : 0;
        }
        return new InvalidBinaryException(
                "cannot read " + place + " as PTX, near line " + line + ": " + problem + ". Copy or compile it again");
    }

    static boolean isName(String token) {
        return !token.isEmpty()
                && (token.charAt(0) == '%' || isWord((byte) token.charAt(0)))
                && !Character.isDigit(token.charAt(0));
    }

    static String shortened(String token) {
        return token.length() <= 40 ? token : token.substring(0, 40) + "...";
    }

    private static boolean isWord(byte c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$';
    }

    private void skipSpace() {
        while (at < text.length) {
            if (text[at] <= ' ') {
                at++;
            } else if (sees('/', '/')) {
                while (at < text.length && text[at] != '\n') {
                    at++;
                }
            } else if (sees('/', '*')) {
                for (at += 2; !sees('*', '/'); at++) {
                    if (at >= text.length) {
                        throw invalid("it is truncated, for it ends inside a comment");
                    }
                }
                at += 2;
            } else {
                return;
            }
        }
    }

    private void skipString() {
        while (at < text.length && text[at] != '"') {
            at += text[at] == '\\' && at + 1 < text.length ? 2 : 1;
        }
        if (at == text.length) {
            throw invalid("it is truncated, for it ends inside a string");
        }
        at++;
    }

    private boolean sees(char first, char second) {
        return at + 1 < text.length && text[at] == first && text[at + 1] == second;
    }
}
