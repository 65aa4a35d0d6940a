package dev.kiln.target.tool;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a compiler's {@code FILE:LINE:COLUMN: error: MESSAGE} lines as diagnostics. Safe for many threads. */
public final class ToolMessages {
    private static final int MAX_MESSAGES = 20;
    private static final int MAX_LINES = 10;
    private static final int MAX_LINE_LENGTH = 400;
    private static final Pattern HEAD =
            Pattern.compile("(?:(\\S.*?):(\\d{1,9})(?::(\\d{1,9}))?: |[\\w<>.-]+: )?(?:fatal )?(error|warning): (.*)");

    private ToolMessages() {}

    /**
     * Waits for a compiler that reads a copy of the user's source, and returns its warnings.
     *
     * @param copy what the compiler calls the copy
     * @param name what the user calls the source
     * @throws CompileException with the compiler's errors, if it fails or crashes
     */
    public static List<Diagnostic> await(ToolRun run, CompileOptions options, String copy, String name) {
        int status = run.await(options);
        String log = run.log();
        List<Diagnostic> messages = log.isEmpty() ? List.of() : parse(log, copy, name);
        if (status == 0) {
            return messages;
        }
        List<Diagnostic> errors = messages.stream().filter(Diagnostic::isError).toList();
        if (errors.isEmpty() && (status > 128 || log.contains("Stack dump"))) {
            String message = "the compiler for this language crashed with status " + status
                    + ". Very deep nesting can do that: simplify the source";
            errors = List.of(Diagnostic.error(message).at(name, 0, 0));
        } else if (errors.isEmpty()) {
            run.requireSuccess();
        }
        throw new CompileException(errors);
    }

    /** The quoted source and the notes that follow a message become part of it. */
    private static List<Diagnostic> parse(String log, String copy, String name) {
        List<String> lines = log.lines()
                .map(line -> line.length() > MAX_LINE_LENGTH ? line.substring(0, MAX_LINE_LENGTH) + "..." : line)
                .map(line -> line.replace(copy, name))
                .toList();
        List<Diagnostic> messages = new ArrayList<>();
        for (int i = 0; i < lines.size() && messages.size() < MAX_MESSAGES; i++) {
            Matcher head = HEAD.matcher(lines.get(i));
            if (!head.matches()) {
                continue;
            }
            var text = new StringBuilder(head.group(5));
            for (String line : lines.subList(i + 1, Math.min(lines.size(), i + MAX_LINES))) {
                if (HEAD.matcher(line).matches()
                        || line.startsWith("In file included")
                        || line.contains(" generated")) {
                    break;
                }
                text.append(line.isBlank() ? "" : "\n" + line);
            }
            Diagnostic message = head.group(4).equals("error")
                    ? Diagnostic.error(text.toString())
                    : Diagnostic.warning(text.toString());
            boolean placed = head.group(1) != null && !head.group(1).equals("<unknown>");
            int column = head.group(3) == null ? 0 : Integer.parseInt(head.group(3));
            messages.add(
                    placed
                            ? message.at(head.group(1), Integer.parseInt(head.group(2)), column)
                            : message.at(name, 0, 0));
        }
        return messages;
    }
}
