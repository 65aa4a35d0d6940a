package dev.kiln.llvm.compat;

import dev.kiln.llvm.compat.Tokens.Item;
import dev.kiln.target.CompileException;
import dev.kiln.target.portable.IrAttributes;

/**
 * The debug locations by which a front end says where in the user's source each instruction came from. A line of such
 * IR means nothing to the user, who never sees it.
 */
public final class LineTable {
    private LineTable() {}

    /** Returns whether a front end gave this IR a table. */
    public static boolean isIn(String text) {
        return text.contains("producer: \"" + IrAttributes.LINE_TABLE + "\"");
    }

    /** Moves each error from its line of the IR to the place in the source, or else to no line. */
    public static CompileException relocate(CompileException failure, String text, String name) {
        var tokens = new Tokens(text, name);
        return new CompileException(failure.diagnostics().stream()
                .map(error -> {
                    int location = location(tokens, error.line());
                    return error.at(name, field(tokens, location, "line:"), field(tokens, location, "column:"));
                })
                .toList());
    }

    /** Returns the bracket that opens the location of the instruction on a line, or -1. */
    private static int location(Tokens tokens, int line) {
        String text = tokens.source();
        int start = 0;
        for (int i = 1; i < line; i++) {
            start = text.indexOf('\n', start) + 1;
        }
        int end = line < 1 ? 0 : text.indexOf('\n', start);
        String node = "";
        for (int token = 0; token < tokens.count(); token++) {
            if (tokens.start(token) >= start && tokens.start(token) < end && tokens.is(token, "!dbg")) {
                node = tokens.text(token + 1);
            } else if (tokens.is(token, node) && tokens.is(token + 2, "!DILocation") && tokens.opens(token + 3, '(')) {
                return token + 3;
            }
        }
        return -1;
    }

    private static int field(Tokens tokens, int location, String key) {
        if (location >= 0) {
            for (Item field : tokens.items(location)) {
                if (tokens.is(field.from(), key) && Tokens.isCount(tokens.text(field.from() + 1))) {
                    return Integer.parseInt(tokens.text(field.from() + 1));
                }
            }
        }
        return 0;
    }
}
