package dev.kiln.cli;

import dev.kiln.target.KilnException;

/** A fault in the command line alone: exit status 2. */
final class UsageException extends KilnException {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
        super(message);
    }
}
