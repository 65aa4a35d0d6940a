package dev.kiln.llvm.internal;

/** LLVM prints whole types and functions in its messages, so their length needs a limit. */
public final class Messages {
    private static final int MAX_LINES = 12;
    private static final int MAX_LINE_LENGTH = 400;

    private Messages() {}

    public static String shorten(String message) {
        String[] lines = message.strip().split("\n", MAX_LINES + 1);
        var text = new StringBuilder();
        for (int i = 0; i < lines.length; i++) {
            String line = i == MAX_LINES ? "..." : lines[i];
            text.append(i == 0 ? "" : "\n").append(line, 0, Math.min(line.length(), MAX_LINE_LENGTH));
            text.append(line.length() > MAX_LINE_LENGTH ? "..." : "");
        }
        return text.toString();
    }
}
