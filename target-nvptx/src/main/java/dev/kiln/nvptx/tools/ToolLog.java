package dev.kiln.nvptx.tools;

import dev.kiln.target.Diagnostic;
import java.util.List;

/** What a tool said on its way to success. */
final class ToolLog {
    private ToolLog() {}

    static List<Diagnostic> warnings(String log) {
        return log.isBlank() ? List.of() : List.of(Diagnostic.warning(log.strip()));
    }
}
