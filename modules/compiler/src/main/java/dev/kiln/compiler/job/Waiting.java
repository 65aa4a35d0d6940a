package dev.kiln.compiler.job;

import dev.kiln.target.CompileException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Waits for another thread's compile. */
public final class Waiting {
    private Waiting() {}

    /** Returns the result, or throws what that thread threw. */
    public static <T> T result(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw new CompileException("the compile failed: " + e.getCause(), e);
        }
    }

    /** Sets the thread's interrupt again, and returns the exception to throw. */
    public static CompileException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new CompileException("interrupted while waiting for a compile", cause);
    }
}
