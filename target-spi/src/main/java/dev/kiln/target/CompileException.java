package dev.kiln.target;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A kernel could not be compiled. The JVM and the compiler stay usable. */
public class CompileException extends KilnException {
    private static final long serialVersionUID = 1;

    private final Diagnostic[] diagnostics;

    /** Reports one error that has no place in a file. */
    public CompileException(String message) {
        this(message, null);
    }

    /** Reports one error that another exception led to. */
    public CompileException(String message, @Nullable Throwable cause) {
        super(message, cause);
        diagnostics = new Diagnostic[] {Diagnostic.error(message)};
    }

    /** Reports every fault at once; the message has one after another. */
    public CompileException(List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
        this.diagnostics = diagnostics.toArray(new Diagnostic[0]);
    }

    /** Returns the faults, each with its place where that is known. */
    public final List<Diagnostic> diagnostics() {
        return List.of(diagnostics);
    }
}
