package dev.kiln.frontend.cpp.hostcode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A C++ file as one character for each byte of its UTF-8, since clang's columns count bytes. */
final class SourceText {
    /** Stands for each character of a directive in {@link #code}. It counts as white space. */
    private static final char DIRECTIVE = '\u000b';

    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");
    private static final Pattern NOT_CODE = Pattern.compile(
            "(?<directive>^[ \\t]*+#(?:[^\\r\\n\\\\/]++|/\\*.*?\\*/|/|\\\\\\r?.)*+)|//[^\\r\\n]*+|/\\*.*?\\*/"
                    + "|(?<literal>R\"(?<end>[^(\\s]{0,16})\\(.*?\\)\\k<end>\"|\"(?:[^\"\\\\\\n]++|\\\\\\r?.)*+\""
                    + "|(?<!\\p{XDigit})'(?:[^'\\\\\\n]++|\\\\.)++')",
            Pattern.DOTALL | Pattern.MULTILINE);

    /** A piece of the text, and what takes its place. */
    record Edit(int start, int end, String replacement) {}

    private final String bytes;
    private final String code;
    private final int[] lineEnds;

    SourceText(String text) {
        bytes = new String(text.getBytes(UTF_8), ISO_8859_1);
        code = NOT_CODE.matcher(bytes).replaceAll(found -> {
            char filler = found.group("directive") != null ? DIRECTIVE : found.group("literal") != null ? '0' : ' ';
            return String.valueOf(filler).repeat(found.group().length());
        });
        lineEnds = LINE_END.matcher(bytes).results().mapToInt(MatchResult::end).toArray();
    }

    String text() {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    /** Returns the text with blanks for comments and directives, and digits for literals. Offsets stay. */
    String code() {
        return code;
    }

    /** Returns the code and the directives, whose macros may use names too. */
    String withoutComments() {
        var text = new StringBuilder(code);
        for (int i = code.indexOf(DIRECTIVE); i >= 0; i = code.indexOf(DIRECTIVE, i + 1)) {
            text.setCharAt(i, bytes.charAt(i));
        }
        return text.toString();
    }

    /** Returns -1 for a place outside the text, as after a {@code #line}. */
    int offset(int line, int column) {
        int offset = line < 1 || line > lineEnds.length + 1 ? -1 : (line == 1 ? 0 : lineEnds[line - 2]) + column - 1;
        return offset < bytes.length() ? offset : -1;
    }

    int line(int offset) {
        int line = 0;
        while (line < lineEnds.length && lineEnds[line] <= offset) {
            line++;
        }
        return line + 1;
    }

    /** Keeps line breaks and directives. Of edits that overlap, the outer one counts. */
    SourceText with(List<Edit> edits) {
        var result = new StringBuilder();
        int done = 0;
        for (Edit edit : edits.stream()
                .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(edit -> -edit.end))
                .toList()) {
            if (edit.start < done) {
                continue;
            }
            result.append(bytes, done, edit.start).append(edit.replacement);
            for (int i = edit.start; i < edit.end; i++) {
                char c = bytes.charAt(i);
                if (c == '\n' || c == '\r' || code.charAt(i) == DIRECTIVE) {
                    result.append(c);
                }
            }
            done = edit.end;
        }
        result.append(bytes, done, bytes.length());
        return new SourceText(new String(result.toString().getBytes(ISO_8859_1), UTF_8));
    }
}
