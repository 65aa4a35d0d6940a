package dev.kiln.target;

/** Finished code is truncated, corrupted, too new, or not what its name says. */
public final class InvalidBinaryException extends KilnException {
    private static final long serialVersionUID = 1;

    /** Creates the exception. */
    public InvalidBinaryException(String message) {
        super(message);
    }
}
