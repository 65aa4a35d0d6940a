package dev.kiln.llvm.internal;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Stands in for stderr while one class initialises, and passes on everything but JavaCPP's version warning. */
final class WarningFilter extends PrintStream {
    private final PrintStream real;

    private WarningFilter(PrintStream real) {
        super(real, true, real.charset());
        this.real = real;
    }

    @SuppressWarnings("ReferenceEquality")
    static void initialize(String className) {
        var filter = new WarningFilter(System.err);
        System.setErr(filter);
        try {
            Class.forName(className);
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
