package dev.kiln.nvptx.tools;

import dev.kiln.target.Diagnostic;
import java.util.List;

/** What a tool said on its way to success. */
final class ToolLog {
    private ToolLog() {}

    static List<Diagnostic> warnings(String log) {
        return log.isBlank() ? List.of() : List.of(Diagnostic.warning(withoutLabels(log.strip())));
    }

    /** Whoever shows a warning labels it, so the tool's own label would be a second one. */
    private static String withoutLabels(String log) {
        return log.replaceAll("(?m)^(?:ptxas )?warning *: *", "");
    }
}
