package dev.kiln.llvm.internal;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * The LLVM preset is one release behind JavaCPP, which says so on stderr, harmlessly, and has no switch for it. So
 * stderr is filtered for the moment in which the preset's class initialises.
 */
final class PresetWarning extends PrintStream {
    private final PrintStream real;

    private PresetWarning(PrintStream real) {
        super(real, true, real.charset());
        this.real = real;
    }

    @SuppressWarnings("ReferenceEquality")
    static void suppress() {
        var filter = new PresetWarning(System.err);
        System.setErr(filter);
        try {
            Class.forName("org.bytedeco.llvm.presets.LLVM");
        } catch (ClassNotFoundException e) {
            throw new LinkageError("the LLVM preset is not on the path", e);
        } finally {
            if (System.err == filter) {
                System.setErr(filter.real);
            }
        }
    }

    @Override
    public void println(@Nullable String line) {
        if (line == null || !line.startsWith("Warning: Version") || !line.contains("org.bytedeco")) {
            real.println(line);
        }
    }
}
