package dev.kiln.llvm.compat;

import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.internal.IrTextLimit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A module cut into tokens, which are named by index. A name keeps its sigil, a string its quotes and a label its colon,
 * so none can be taken for a keyword. An index out of range is an empty token: bad syntax is LLVM's to report.
 */
final class Tokens {
    static final int MAX_TOKENS = 16_000_000;
    static final int MAX_NESTING = 1000;

    /** LLVM takes quadratic time to read a number. */
    static final int MAX_DIGITS = 10_000;

    /** The tokens between two commas: {@code from} is the first, {@code to} the comma or bracket after the last. */
    record Item(int from, int to) {}

    private final String text;
    private final String name;
    private int[] starts;

    /** Where a token ends; for an opening bracket that is closed, the complement of its partner's index. */
    private int[] ends;

    private int count;

    Tokens(String text, String name) {
        this.text = text;
        this.name = name;
        starts = new int[Math.min(text.length() / 4 + 16, 1 << 16)];
        ends = new int[starts.length];
        if (text.length() > IrTextLimit.CHARACTERS) {
            throw IrTextLimit.exceeded(name);
        }
        if (text.indexOf(0) >= 0) {
            throw notText(text.indexOf(0));
        }
        scan();
    }

    private void scan() {
        int[] open = new int[MAX_NESTING];
        int depth = 0;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
                at++;
            } else if (c == ';') {
                at = after("\n", at);
            } else if (c == '/' && text.startsWith("/*", at)) {
                at = after("*/", at + 2);
            } else {
                if (c == '(' || c == '[' || c == '{' || c == '<') {
                    if (depth == MAX_NESTING) {
                        throw errorAt(
                                at,
                                "brackets are nested too deeply: the limit is " + MAX_NESTING
                                        + " levels. Flatten the type or constant");
                    }
                    open[depth++] = count;
                } else if ((c == ')' || c == ']' || c == '}' || c == '>') && depth > 0) {
                    ends[open[--depth]] = ~count;
                }
                at = add(at, endOfToken(at, c));
            }
        }
    }

    private int endOfToken(int start, char first) {
        boolean sigil = first == '%' || first == '@' || first == '!' || first == '#' || first == '$';
        int at = start + 1;
        if (first == '"') {
            return after("\"", at);
        } else if (sigil && charAt(at) == '"') {
            return after("\"", at + 1);
        } else if (first < ' ' || first == 0x7f) {
            throw notText(start);
        } else if (!sigil && first != '+' && !isNamePart(first)) {
            return at;
        }
        boolean number = first == '+' || first == '-' || isDigit(first);
        while (isNamePart(charAt(at)) || (number && charAt(at) == '+')) {
            at++;
        }
        if (number && at - start > MAX_DIGITS) {
            throw errorAt(start, "this number is longer than the limit of " + MAX_DIGITS + " digits");
        }
        return !sigil && charAt(at) == ':' ? at + 1 : at;
    }

    private int add(int start, int end) {
        if (count == starts.length) {
            if (count == MAX_TOKENS) {
                throw errorAt(start, "the module is over the limit of " + MAX_TOKENS + " tokens. Split it");
            }
            starts = Arrays.copyOf(starts, Math.min(2 * count, MAX_TOKENS));
            ends = Arrays.copyOf(ends, starts.length);
        }
        starts[count] = start;
        ends[count++] = end;
        return end;
    }

    private int after(String closer, int from) {
        int at = text.indexOf(closer, from);
        return at < 0 ? text.length() : at + closer.length();
    }

    private char charAt(int at) {
        return at < text.length() ? text.charAt(at) : 0;
    }

    private static boolean isNamePart(char c) {
        return (c >= 'a' && c <= 'z')
                || isDigit(c)
                || (c >= 'A' && c <= 'Z')
                || c == '.'
                || c == '_'
                || c == '-'
                || c == '$'
                || c == '\\';
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Returns whether the text is a decimal number that fits an int. */
    static boolean isCount(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty() && text.length() < 10;
    }

    String source() {
        return text;
    }

    int count() {
        return count;
    }

    int start(int token) {
        return token >= 0 && token < count ? starts[token] : text.length();
    }

    int end(int token) {
        return token < 0 || token >= count ? text.length() : ends[token] < 0 ? starts[token] + 1 : ends[token];
    }

    char first(int token) {
        return charAt(start(token));
    }

    String text(int token) {
        return text.substring(start(token), end(token));
    }

    /** Returns what a string token holds. */
    String unquoted(int token) {
        return end(token) - start(token) < 2 ? "" : text.substring(start(token) + 1, end(token) - 1);
    }

    boolean is(int token, String word) {
        return end(token) - start(token) == word.length() && startsWith(token, word);
    }

    boolean startsWith(int token, String prefix) {
        return text.startsWith(prefix, start(token));
    }

    /** Returns whether the token is this opening bracket, and is closed. */
    boolean opens(int token, char bracket) {
        return first(token) == bracket && ends[token] < 0;
    }

    /** Returns the bracket that closes this one, or for any other token that token. */
    int last(int token) {
        return token < count && ends[token] < 0 ? ~ends[token] : token;
    }

    /** Splits what a closed bracket holds at its own commas. */
    List<Item> items(int open) {
        List<Item> items = new ArrayList<>();
        int close = last(open);
        int from = open + 1;
        for (int token = from; token <= close; token = last(token) + 1) {
            if (token == close || first(token) == ',') {
                if (token > from) {
                    items.add(new Item(from, token));
                }
                from = token + 1;
            }
        }
        return items;
    }

    /** Returns the first of an item's tokens, outside its brackets, that is this word; or -1. */
    int find(Item item, String word) {
        for (int token = item.from(); token < item.to(); token = last(token) + 1) {
            if (is(token, word)) {
                return token;
            }
        }
        return -1;
    }

    /** Returns whether a token outside all brackets starts the next function, global, type or metadata node. */
    boolean startsEntity(int token) {
        return token >= count
                || (first(token + 1) == '=' && first(token) != '"')
                || is(token, "define")
                || is(token, "declare")
                || is(token, "attributes")
                || (is(token, "target") && first(token + 1) != '(')
                || is(token, "module");
    }

    /** Returns the last token of the top-level entity that a token is in. */
    int endOfEntity(int token) {
        int end = last(token);
        while (!startsEntity(end + 1)) {
            end = last(end + 1);
        }
        return end;
    }

    CompileException error(int token, String message) {
        return errorAt(start(token), message);
    }

    private CompileException notText(int offset) {
        return errorAt(
                offset,
                "this is binary data, not LLVM IR text: it holds the control character " + (int) text.charAt(offset)
                        + ". If it is bitcode, give it the extension .bc");
    }

    private CompileException errorAt(int offset, String message) {
        int line = 1;
        for (int at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
            line++;
        }
        int column = offset - text.lastIndexOf('\n', offset - 1);
        return new CompileException(List.of(Diagnostic.error(message).at(name, line, column)));
    }
}
