package dev.kiln.frontend.cpp.source;

import dev.kiln.target.Diagnostic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds code that only NVIDIA targets compile, and that nothing replaces on the others. */
public final class SkippedCode {
    private static final int MAX_WARNINGS = 20;
    private static final String MACRO = "__CUDA_ARCH__";
    private static final String WARNING = "the code under this condition is left out, since " + MACRO
            + " is defined only for NVIDIA targets. Remove the condition, or add an #else";

    private static final Pattern COMMENT_OR_STRING =
            Pattern.compile("//[^\\n]*+|/\\*.*?\\*/|\"[^\"\\n]*+\"", Pattern.DOTALL);
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*+#\\s*+(\\w*+)(.*)");

    /** The tests that are false where the macro is undefined. */
    private static final Pattern NEEDS_MACRO =
            Pattern.compile("^\\W*+" + MACRO + "\\W*+$|defined\\W*+" + MACRO + "|" + MACRO + "[\\s)]*+(>|==)");

    /** An {@code #if} and its branches. */
    private static final class Group {
        int skippedLine;
        boolean inSkippedBranch;
        boolean losesCode;
        boolean hasOtherBranch;
    }

    private SkippedCode() {}

    /** Returns a warning for each such place in these files, if the target loses the code. */
    public static List<Diagnostic> warnings(Request request, Map<String, String> texts) {
        List<Diagnostic> warnings = new ArrayList<>();
        if (!request.isForNvidia() && !request.module().defines().toString().contains(MACRO)) {
            texts.forEach((file, text) -> warnings.addAll(warnings(file, text)));
        }
        return warnings.subList(0, Math.min(warnings.size(), MAX_WARNINGS));
    }

    /** Clang's -Wundef would miss the usual form, {@code defined(M) && M >= 530}, and knows nothing of #else. */
    private static List<Diagnostic> warnings(String file, String text) {
        if (!text.contains(MACRO)) {
            return List.of();
        }
        List<Diagnostic> warnings = new ArrayList<>();
        Deque<Group> open = new ArrayDeque<>();
        int number = 0;
        boolean continued = false;
        for (String line : withoutComments(text).split("\n", -1)) {
            number++;
            Matcher directive = DIRECTIVE.matcher(line);
            if (directive.matches()) {
                follow(directive.group(1), directive.group(2), number, open);
                if (directive.group(1).equals("endif") && !open.isEmpty()) {
                    Group group = open.pop();
                    if (group.losesCode && !group.hasOtherBranch) {
                        warnings.add(Diagnostic.warning(WARNING).at(file, group.skippedLine, 0));
                    }
                }
            } else if (!continued && !line.isBlank()) {
                // The outermost condition is the one to change.
                for (Group group : open.reversed()) {
                    if (group.inSkippedBranch) {
                        group.losesCode = true;
                        break;
                    }
                }
            }
            continued = (continued || directive.matches()) && line.endsWith("\\");
        }
        return warnings;
    }

    private static void follow(String directive, String condition, int line, Deque<Group> open) {
        if (directive.startsWith("if")) {
            open.push(new Group());
        } else if (!directive.startsWith("el") || open.isEmpty()) {
            return;
        }
        Group group = open.element();
        group.inSkippedBranch = !directive.endsWith("ndef")
                && !condition.contains("!")
                && !condition.contains("||")
                && NEEDS_MACRO.matcher(condition).find();
        group.hasOtherBranch |= !group.inSkippedBranch;
        if (group.inSkippedBranch && group.skippedLine == 0) {
            group.skippedLine = line;
        }
    }

    /** Keeps the line breaks. */
    private static String withoutComments(String text) {
        return COMMENT_OR_STRING
                .matcher(text)
                .replaceAll(found -> "\n".repeat((int)
                        found.group().chars().filter(c -> c == '\n').count()));
    }
}
