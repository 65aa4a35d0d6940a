package dev.kiln.target;

import org.jspecify.annotations.Nullable;

/** The base of Kiln's own exceptions. The message is written for the user: cause, place and remedy. */
public class KilnException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with no cause. */
    public KilnException(String message) {
        super(message);
    }

    /** Creates an exception that another one led to. */
    public KilnException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
