package dev.kiln.frontend.cpp.errors;

import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.target.Diagnostic;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run's messages from clang. A fault inside a library's header belongs to the user's line that led there. */
public final class ClangLog {
    private static final String OWN = Overlay.ROOT.toString();
    private static final Pattern NOTE = Pattern.compile("(.+?):(\\d{1,9}):(\\d{1,9}): (note: .*)");
    private static final Pattern INCLUDE = Pattern.compile("In file included from (.+):(\\d{1,9}):");
    private static final Pattern OWN_PATH = Pattern.compile(Pattern.quote(OWN) + "[\\w/.-]*+(:\\d++)*+");
    private static final Pattern OWN_TYPE = Pattern.compile(" \\(aka '[^']*__kiln[^']*+'\\)");

    private final List<String> lines;
    private final List<Path> systemFolders;

    public ClangLog(String log, List<Path> systemFolders) {
        lines = log.lines().toList();
        this.systemFolders = systemFolders;
    }

    /** Returns the messages at lines of the user's, with no path of the folder that only clang sees. */
    public List<Diagnostic> forUser(List<Diagnostic> messages) {
        return messages.stream().map(this::forUser).distinct().toList();
    }

    private Diagnostic forUser(Diagnostic message) {
        String file = message.file().orElse("");
        Optional<Place> cause = isUsers(file) && message.line() > 0 ? Optional.empty() : cause(message);
        if (cause.isEmpty()) {
            String shown = OWN_PATH.matcher(file).replaceAll("<Kiln's headers>");
            return new Place(shown, message.line(), message.column()).say(message, clean(message.message()));
        }
        String origin = isOwn(file) || isUsers(file) ? "" : "\nThis is in " + file + ":" + message.line();
        return cause.get()
                .say(message, clean(message.message().lines().findFirst().orElse("")) + origin);
    }

    private Optional<Place> cause(Diagnostic message) {
        String head = message.line() == 0
                ? "error: "
                : message.file().orElse("") + ":" + message.line() + ":" + message.column() + ": ";
        int start = 0;
        while (start < lines.size() && !lines.get(start).startsWith(head)) {
            start++;
        }
        for (int i = start + 1; i < lines.size() && !isMessage(lines.get(i)); i++) {
            Matcher note = NOTE.matcher(lines.get(i));
            if (note.matches() && isUsers(note.group(1))) {
                return Optional.of(
                        new Place(note.group(1), Integer.parseInt(note.group(2)), Integer.parseInt(note.group(3))));
            }
        }
        // Clang does not repeat a chain of includes, so the last one may be far above.
        for (String line : lines.subList(0, start).reversed()) {
            Matcher include = INCLUDE.matcher(line);
            if (include.matches() && isUsers(include.group(1))) {
                return Optional.of(new Place(include.group(1), Integer.parseInt(include.group(2)), 0));
            }
        }
        return Optional.empty();
    }

    /** A note about one of Kiln's headers keeps its words, and loses its place and the code that it quotes. */
    private static String clean(String message) {
        var text = new StringJoiner("\n");
        boolean inOwnNote = false;
        for (String line : message.split("\n", -1)) {
            Matcher note = NOTE.matcher(line);
            if (note.matches()) {
                inOwnNote = isOwn(note.group(1));
                if (!inOwnNote || !note.group(4).startsWith("note: expanded from")) {
                    text.add(inOwnNote ? note.group(4) : line);
                }
            } else if (!inOwnNote) {
                text.add(line);
            }
        }
        return OWN_PATH.matcher(OWN_TYPE.matcher(text.toString()).replaceAll(""))
                .replaceAll("Kiln's headers")
                .replace("__kiln_unknown", "<a name that Kiln's headers lack>")
                .replace("__kiln::", "");
    }

    private static boolean isMessage(String line) {
        return line.startsWith("error: ") || line.contains(" error: ") || line.contains(": warning: ");
    }

    /** Returns whether a file is neither Kiln's nor the machine's. */
    public boolean isUsers(String file) {
        return !isOwn(file) && systemFolders.stream().noneMatch(folder -> file.startsWith(folder + "/"));
    }

    private static boolean isOwn(String file) {
        return file.startsWith(OWN) || file.equals("<scratch space>") || file.equals("<built-in>");
    }
}
