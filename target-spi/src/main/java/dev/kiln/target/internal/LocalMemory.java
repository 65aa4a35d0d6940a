package dev.kiln.target.internal;

/**
 * The properties that tell what a kernel keeps in a thread's local memory. The optimiser knows which arrays it left there, and only the
 * finished code says whether they stayed and what else came, so the facts travel with the kernel until they become warnings.
 */
public final class LocalMemory {
    /** The kernel's {@code file:line}, by which a front end asks for these warnings. */
    public static final String PLACE = "kiln-place";

    /** A line for each array that is left: its {@code file:line}, a tab, and the warning. */
    public static final String ARRAYS = "kiln-local-arrays";

    /** The most bytes that the optimised code's own variables and calls take. Any more are spilled registers. */
    public static final String STACK_BYTES = "kiln-stack-bytes";

    private LocalMemory() {}
}
