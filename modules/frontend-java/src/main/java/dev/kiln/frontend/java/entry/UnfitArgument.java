package dev.kiln.frontend.java.entry;

/** Says why a kernel cannot take one of its arguments. It is reported at the kernel's line. */
public final class UnfitArgument extends Exception {
    private static final long serialVersionUID = 1;

    UnfitArgument(String problem) {
        super(problem, null, false, false);
    }
}
