package dev.kiln.frontend.cpp.hostcode;

import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of clang's errors, at the first place of the user's that it or its notes name.
 *
 * @param notes the notes' text, a line each
 * @param files the user's files that the error and its notes name
 */
record Fault(String file, int line, int column, String message, String notes, List<String> files) {
    private static final Pattern LINE =
            Pattern.compile("(\\S.*?):(\\d{1,9}):(\\d{1,9}): (?:fatal )?(error|warning|note): (.*)");

    /** Reads every error of a log. One that names no place of the user's has line 0. */
    static List<Fault> readAll(String log, Predicate<String> isUsers) {
        List<List<Matcher>> groups = new ArrayList<>();
        for (String text : log.lines().toList()) {
            Matcher line = LINE.matcher(text);
            if (line.matches()) {
                if (groups.isEmpty() || !line.group(4).equals("note")) {
                    groups.add(new ArrayList<>());
                }
                groups.getLast().add(line);
            }
        }
        return groups.stream()
                .filter(group -> group.getFirst().group(4).equals("error"))
                .map(group -> of(group, isUsers))
                .toList();
    }

    private static Fault of(List<Matcher> lines, Predicate<String> isUsers) {
        String message = lines.getFirst().group(5);
        String notes = String.join(
                "\n", lines.stream().skip(1).map(line -> line.group(5)).toList());
        List<Matcher> users =
                lines.stream().filter(line -> isUsers.test(line.group(1))).toList();
        if (users.isEmpty()) {
            return new Fault("", 0, 0, message, notes, List.of());
        }
        Matcher at = users.getFirst();
        List<String> files = users.stream().map(line -> line.group(1)).toList();
        return new Fault(
                at.group(1), Integer.parseInt(at.group(2)), Integer.parseInt(at.group(3)), message, notes, files);
    }

    Diagnostic asDiagnostic() {
        return Diagnostic.error(message.replace("'__kiln_unknown'", "a stand-in"))
                .at(file, line, column);
    }
}
