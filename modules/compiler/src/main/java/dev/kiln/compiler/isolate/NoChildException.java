package dev.kiln.compiler.isolate;

import dev.kiln.target.KilnException;

/** No child process can do this JVM's work, whatever the kernel. The message is only the reason. */
final class NoChildException extends KilnException {
    private static final long serialVersionUID = 1;

    NoChildException(String reason) {
        super(reason);
    }
}
