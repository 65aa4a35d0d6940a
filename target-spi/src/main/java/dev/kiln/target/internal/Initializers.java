package dev.kiln.target.internal;

/** A thread that initialises a class must not wait for another that uses the class, which would wait for it for ever. */
public final class Initializers {
    private Initializers() {}

    /** Returns whether the calling thread is initialising any class. */
    public static boolean areRunning() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }
}
