package dev.kiln.frontend.java.specialize;

/**
 * The choices for a kernel that are known only once it has been translated. Most kernels keep the first plan, and are
 * translated once.
 *
 * @param onConstants whether methods are copied for their constant arguments. Each copy costs time to compile, and LLVM
 *     propagates constants by itself, so this is only for a kernel that needs one here, as the length of an array
 */
public record Plan(boolean onConstants, Waiting waiting) {
    /** What a kernel does in each round of a loop. */
    public enum Waiting {
        /** Its threads never hear from each other, so each loop is a thread's own affair. */
        NONE,
        /** It tells the target that the loop may wait for another thread. */
        MARKED,
        /** It also leaves the loop once a thread has failed, since that one will never answer. */
        POLLED
    }

    public static final Plan FIRST = new Plan(false, Waiting.NONE);
}
