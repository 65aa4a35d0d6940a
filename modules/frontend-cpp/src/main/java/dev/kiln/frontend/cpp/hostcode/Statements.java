package dev.kiln.frontend.cpp.hostcode;

import dev.kiln.frontend.cpp.hostcode.SourceText.Edit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the least code to leave out so that an error goes away. A call of a host function takes its place, so clang
 * itself refuses the edit in device code and outside functions. Brackets therefore suffice: a wrong guess is an error.
 */
final class Statements {
    private static final String CALL = "__kiln_left_out()";
    private static final Pattern TOKEN = Pattern.compile("\\w++|::|\\S");
    private static final Pattern LAUNCH = Pattern.compile("<<\\s*+<|\\bhipLaunchKernelGGL\\b");
    private static final Pattern CASE = Pattern.compile("case\\b(?:[^:]|::)++:");
    private static final Pattern INITIALIZER = Pattern.compile("\\w++\\s*+=?\\s*+(?=\\{)");
    private static final Pattern CONDITION = Pattern.compile("if|while|switch");
    private static final Pattern GOES_ON = Pattern.compile("\\s*+(?:(?:else|catch)\\b|[;,(])");
    private static final Pattern ELSE = Pattern.compile("\\s*+else\\b");
    private static final Pattern BEFORE_BLOCK = Pattern.compile("[);:\\]]|else|do|try|const|mutable|noexcept|override");
    private static final Pattern SCOPE =
            Pattern.compile("\\b(?:namespace|class|struct|union|extern)\\b[^=]*+$|\\)\\s*+->");

    /** An open bracket. A block also knows where its current statement starts, or -1 between statements. */
    private static final class Bracket {
        final int start;
        final boolean isBlock;
        final boolean canBeEmptied;
        int statement = -1;

        Bracket(int start, boolean isBlock, boolean canBeEmptied) {
            this.start = start;
            this.isBlock = isBlock;
            this.canBeEmptied = canBeEmptied;
        }
    }

    private Statements() {}

    /** Returns nothing if the place is left out already, or if a launch would go: that may instantiate a template. */
    static Optional<Edit> leaveOut(String code, int offset) {
        Matcher initializer = INITIALIZER.matcher(code).region(offset, code.length());
        return find(code, initializer.lookingAt() ? initializer.end() : offset).filter(edit -> {
            String old = code.substring(edit.start(), edit.end());
            return !old.startsWith(CALL) && !LAUNCH.matcher(old).find();
        });
    }

    /** Makes a constant an ordinary variable, which device code then cannot read. */
    static Optional<Edit> leaveOutConstexpr(String code, int offset) {
        int start = code.lastIndexOf("constexpr", offset);
        return start < 0 || code.substring(start, offset).contains(";")
                ? Optional.empty()
                : Optional.of(new Edit(start, start + "constexpr".length(), "const"));
    }

    private static Optional<Edit> find(String code, int offset) {
        Deque<Bracket> open = new ArrayDeque<>();
        open.push(new Bracket(0, true, false));
        String previous = ";";
        for (Matcher token = TOKEN.matcher(code); token.find(); previous = token.group()) {
            String text = token.group();
            Bracket inner = open.element();
            boolean ends = false;
            if (inner.statement < 0) {
                inner.statement = token.start();
            }
            if (text.equals("(") || text.equals("[")) {
                open.push(new Bracket(
                        token.start(), false, CONDITION.matcher(previous).matches()));
            } else if (text.equals("{")) {
                boolean block = opensBlock(inner, code.substring(inner.statement, token.start()), previous);
                open.push(new Bracket(token.start(), block, !block && token.start() == offset));
            } else if (")]}".contains(text) && open.size() > 1) {
                open.pop();
                if (inner.canBeEmptied && inner.start <= offset && offset < token.start()) {
                    return Optional.of(new Edit(inner.start + 1, token.start(), CALL));
                }
                Bracket outer = open.element();
                ends = inner.isBlock && outer.isBlock && !follows(GOES_ON, code, token.end()) && !isDo(code, outer);
            } else if (text.equals(";")) {
                ends = inner.isBlock && !follows(ELSE, code, token.end());
            }
            if (ends) {
                int start = open.element().statement;
                if (start <= offset && offset < token.end()) {
                    Matcher label = CASE.matcher(code).region(start, token.end());
                    return Optional.of(labelOr(label, offset, new Edit(start, token.end(), CALL + ";")));
                }
                open.element().statement = -1;
            }
        }
        return Optional.empty();
    }

    /** A statement may start with labels, and the error may be in one of them. */
    private static Edit labelOr(Matcher label, int offset, Edit statement) {
        while (label.find() && label.start() <= offset) {
            if (offset < label.end()) {
                return new Edit(label.start(), label.end(), statement.replacement());
            }
        }
        return statement;
    }

    private static boolean opensBlock(Bracket around, String head, String previous) {
        return (around.isBlock && (head.isEmpty() || SCOPE.matcher(head).find()))
                || BEFORE_BLOCK.matcher(previous).matches();
    }

    private static boolean isDo(String code, Bracket block) {
        return code.startsWith("do", block.statement)
                && !Character.isJavaIdentifierPart(code.charAt(block.statement + 2));
    }

    private static boolean follows(Pattern pattern, String code, int offset) {
        return pattern.matcher(code).region(offset, code.length()).lookingAt();
    }
}
