package dev.kiln.target;

/** A target, chip, key, format or assembler is malformed or unknown. No kernel was looked at. */
public final class InvalidTargetException extends KilnException {
    private static final long serialVersionUID = 1;

    /** Creates the exception. The message should list what is known. */
    public InvalidTargetException(String message) {
        super(message);
    }
}
