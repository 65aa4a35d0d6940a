package dev.kiln.frontend.cpp.errors;

import dev.kiln.target.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the messages of nvcc's front end, {@code FILE(LINE): error: TEXT}, and of the preprocessor before it. */
public final class NvccLog {
    private static final int MAX_OF_A_KIND = 20;
    private static final Pattern HEAD = Pattern.compile("(\\S.*?)(?:\\((\\d{1,9})\\)|:(\\d{1,9})(?::\\d++)?):"
            + " (?:fatal |catastrophic )?(error|warning)(?: #[\\w-]++)?: (.*)");
    private static final Pattern INSTANTIATION = Pattern.compile(" at line (\\d{1,9}) of (.+)$");

    private NvccLog() {}

    /** Returns the errors, or else the warnings. One in a template is put at the line that asked for the instance. */
    public static List<Diagnostic> read(String log, String source, boolean errors) {
        List<Diagnostic> messages = new ArrayList<>();
        boolean inMessage = false;
        for (String line : log.lines().toList()) {
            Matcher head = HEAD.matcher(line);
            Matcher instantiation = INSTANTIATION.matcher(line);
            if (head.matches()) {
                inMessage = head.group(4).equals("error") == errors && messages.size() < MAX_OF_A_KIND;
                if (inMessage) {
                    String text = head.group(5);
                    int number = Integer.parseInt(head.group(2) != null ? head.group(2) : head.group(3));
                    messages.add(
                            (errors ? Diagnostic.error(text) : Diagnostic.warning(text)).at(head.group(1), number, 0));
                }
            } else if (inMessage
                    && instantiation.find()
                    && instantiation.group(2).equals(source)) {
                Diagnostic inner = messages.getLast();
                String file = inner.file().orElse("");
                if (!file.equals(source)) {
                    var place = new Place(source, Integer.parseInt(instantiation.group(1)), 0);
                    messages.set(
                            messages.size() - 1,
                            place.say(inner, inner.message() + "\nThis is in " + file + ":" + inner.line()));
                }
            }
        }
        return messages;
    }
}
