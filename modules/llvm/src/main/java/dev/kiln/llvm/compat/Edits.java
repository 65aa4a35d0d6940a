package dev.kiln.llvm.compat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Changes to a module's text. No line moves: replaced text leaves its line ends behind, and new lines go last. */
final class Edits {
    private record Edit(int start, int end, String replacement) implements Comparable<Edit> {
        @Override
        public int compareTo(Edit other) {
            return start != other.start ? Integer.compare(start, other.start) : Integer.compare(end, other.end);
        }
    }

    private final Tokens tokens;
    private final List<Edit> edits = new ArrayList<>();
    private final StringBuilder appendix = new StringBuilder();

    Edits(Tokens tokens) {
        this.tokens = tokens;
    }

    void replace(int token, String replacement) {
        replace(token, token, replacement);
    }

    /** Replaces the tokens from one to another, both included. */
    void replace(int first, int last, String replacement) {
        edits.add(new Edit(tokens.start(first), tokens.end(last), replacement));
    }

    void insertBefore(int token, String text) {
        edits.add(new Edit(tokens.start(token), tokens.start(token), text));
    }

    void append(String line) {
        appendix.append('\n').append(line);
    }

    /** Returns the new text. An edit inside replaced text is void. */
    String apply() {
        String text = tokens.source();
        if (edits.isEmpty() && appendix.isEmpty()) {
            return text;
        }
        Collections.sort(edits);
        var out = new StringBuilder(text.length() + appendix.length() + 256);
        int done = 0;
        for (Edit edit : edits) {
            if (edit.start() >= done) {
                out.append(text, done, edit.start()).append(edit.replacement());
                for (int at = edit.start(); at < edit.end(); at++) {
                    if (text.charAt(at) == '\n') {
                        out.append('\n');
                    }
                }
                done = edit.end();
            }
        }
        return out.append(text, done, text.length()).append(appendix).toString();
    }
}
