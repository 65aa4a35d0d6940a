package dev.kiln.runtime;

import java.util.Objects;

/**
 * What the {@linkplain DeviceOptions#withSanitize sanitizer} found in a launch, which it then ended. The message has the
 * source lines and the threads. It is thrown once, by the next call that waits for the kernel, and the device still works.
 */
public final class SanitizerException extends DriverException {
    private static final long serialVersionUID = 1;

    /** The kinds of report. A later release may add some. */
    public enum Kind {
        /** An access outside all memory that the thread may use, a misaligned one, or a store to a constant. */
        INVALID_ACCESS,
        /** Two threads' accesses to one place that nothing orders. At least one writes, and at most one is atomic. */
        RACE,
        /** A read of shared memory that nothing wrote. */
        UNINITIALIZED_READ
    }

    private final Kind kind;

    /** Creates the exception from the whole message. */
    public SanitizerException(Kind kind, String message) {
        super("launch", -1, message);
        this.kind = Objects.requireNonNull(kind);
    }

    /** Returns what kind of mistake it is. */
    public Kind kind() {
        return kind;
    }
}
