package dev.kiln.nvptx.tools;

import dev.kiln.target.Diagnostic;
import java.util.List;

/** What a tool said on its way to success. */
final class ToolLog {
    private ToolLog() {}

    static List<Diagnostic> warnings(String log) {
        // That note says only that the assembler has added a wait which the code needs, as after leaving a walk.
        String said = log.replaceAll("(?m)^ptxas info *: \\(C7517\\).*\\n?", "");
        return said.isBlank() ? List.of() : List.of(Diagnostic.warning(withoutLabels(said.strip())));
    }

    /** Whoever shows a warning labels it, so the tool's own label would be a second one. */
    private static String withoutLabels(String log) {
        return log.replaceAll("(?m)^(?:ptxas )?warning *: *", "");
    }
}
