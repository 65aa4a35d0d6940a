package dev.kiln.target;

import java.util.List;

/**
 * The code generator itself gave up, crashed or ran out of time or memory. In-process each one costs a thread, so
 * after a few a compiler moves its work to a child process.
 */
public final class CompilerCrashException extends CompileException {
    private static final long serialVersionUID = 1;

    /** Creates the exception. */
    public CompilerCrashException(String message) {
        super(message);
    }

    /** Creates the exception for the places in the source that led to it. */
    public CompilerCrashException(List<Diagnostic> diagnostics) {
        super(diagnostics);
    }
}
