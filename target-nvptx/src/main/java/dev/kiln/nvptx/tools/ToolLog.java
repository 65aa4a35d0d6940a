package dev.kiln.nvptx.tools;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.internal.TileTarget;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** What a tool said on its way to success. */
final class ToolLog {
    private static final String SERIALISED =
            "Its tile products are slower for that. Keep to arithmetic on floats and ints,"
                    + " with Gpu.rsqrt, Tile.exp and Activations for Math, and move checks that can fail out of the walk";

    /** nvJitLink 12.9 says this of every kernel for a chip before sm_75, whose owner can do nothing about it. */
    private static final String OLD_CHIP = "(?m)^.*Architectures prior to .* are deprecated.*\\n?";

    private ToolLog() {}

    static List<Diagnostic> warnings(String log) {
        String text = log.isBlank() ? "" : log.replaceAll(OLD_CHIP, "").strip();
        return text.isEmpty() ? List.of() : List.of(Diagnostic.warning(withoutLabels(text)));
    }

    /** An assembler notes each wait that it adds. Tiles count on that after a walk is left, and users cannot change it. */
    static List<Diagnostic> warnings(String log, byte[] assembly) {
        if (log.isBlank() || !new String(assembly, StandardCharsets.UTF_8).contains(TileTarget.INSTRUCTION)) {
            return warnings(log);
        }
        return warnings(log.replaceAll("(?m)^ptxas info *: \\(C7517\\).*\\n?", "")
                .replaceAll("(?m)^.*wgmma.*serialized.*", "$0. " + SERIALISED));
    }

    /** Whoever shows a warning labels it, so the tool's own label would be a second one. */
    private static String withoutLabels(String log) {
        return log.replaceAll("(?m)^(?:ptxas )?warning *: *", "");
    }
}
