package dev.kiln.frontend.mlir.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Steps through the tokens of any MLIR text, valid or not, and skips its comments. */
public final class Lexer {
    private final String text;
    private int start;
    private int end;
    private int previousEnd;

    /** Starts at the first token. */
    public Lexer(String text) {
        this.text = text;
        next();
    }

    /** Returns whether no token is left. */
    public boolean atEnd() {
        return start == text.length();
    }

    /** Returns where the current token starts. */
    public int offset() {
        return start;
    }

    /** Returns the current token, or "" at the end. */
    public String token() {
        return text.substring(start, end);
    }

    /** Returns whether this is the current token. */
    public boolean sees(String token) {
        return end - start == token.length() && text.startsWith(token, start);
    }

    /** Returns whether the current token starts with this character. */
    public boolean sees(char first) {
        return !atEnd() && text.charAt(start) == first;
    }

    /** Returns 1 at an opening bracket, -1 at a closing one, and else 0. */
    public int nesting() {
        return end - start != 1
                ? 0
                : switch (text.charAt(start)) {
                    case '(', '[', '{', '<' -> 1;
                    case ')', ']', '}', '>' -> -1;
                    default -> 0;
                };
    }

    /** Returns the current token and moves on. */
    public String next() {
        String token = token();
        previousEnd = end;
        start = afterBlanks(end);
        end = atEnd() ? start : afterToken(start);
        return token;
    }

    /** Moves on if this is the current token. */
    public boolean take(String token) {
        boolean seen = sees(token);
        if (seen) {
            next();
        }
        return seen;
    }

    /** Takes one token or, at an opening bracket, all up to the one that closes it. Comments are left out. */
    public String nextGroup() {
        var group = new StringBuilder();
        int depth = 0;
        do {
            depth += nesting();
            group.append(group.isEmpty() || start == previousEnd ? "" : " ").append(next());
        } while (depth > 0 && !atEnd());
        return group.toString();
    }

    /** Takes a type or an attribute: all before the next comma, closing bracket or {@code stop} outside brackets. */
    String nextItem(String stop) {
        int first = start;
        while (!atEnd() && !sees(",") && nesting() >= 0 && !sees(stop)) {
            nextGroup();
        }
        return start == first ? "" : text.substring(first, previousEnd);
    }

    /** Takes the rest of the line. */
    String nextLine() {
        int first = start;
        int newline = text.indexOf('\n', start);
        end = newline < 0 ? text.length() : newline;
        next();
        return text.substring(first, previousEnd);
    }

    /** Takes a list in brackets, with commas between its elements. */
    <T> List<T> nextList(String open, String close, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        expect(open);
        if (!take(close)) {
            do {
                list.add(element.get());
            } while (take(","));
            expect(close);
        }
        return list;
    }

    void expect(String token) {
        if (!take(token)) {
            String found = text.substring(start, Math.min(text.length(), start + 40));
            throw new IllegalArgumentException("expected '" + token + "' before '" + found + "'");
        }
    }

    private int afterBlanks(int from) {
        int at = from;
        while (at < text.length()) {
            if (text.startsWith("//", at)) {
                int newline = text.indexOf('\n', at);
                at = newline < 0 ? text.length() : newline;
            } else if (text.charAt(at) <= ' ') {
                at++;
            } else {
                break;
            }
        }
        return at;
    }

    private int afterToken(int at) {
        char first = text.charAt(at);
        if (first == '"' || text.startsWith("@\"", at)) {
            return afterString(text.indexOf('"', at));
        } else if (text.startsWith("->", at) || text.startsWith("<=", at) || text.startsWith(">= ", at)) {
            return at + 2;
        } else if (!isWordPart(first) && "%^#!@".indexOf(first) < 0) {
            return at + 1;
        }
        int after = at + 1;
        // %5#1 is the second result of %5.
        while (after < text.length()
                && (isWordPart(text.charAt(after)) || (first == '%' && text.charAt(after) == '#'))) {
            after++;
        }
        return after;
    }

    private int afterString(int quote) {
        int at = quote + 1;
        while (at < text.length() && text.charAt(at) != '"' && text.charAt(at) != '\n') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at + 1, text.length());
    }

    private static boolean isWordPart(char c) {
        return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c == '.';
    }
}
