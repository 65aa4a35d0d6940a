package dev.kiln.runtime;

import dev.kiln.target.KilnException;
import org.jspecify.annotations.Nullable;

/** There is not enough device or pinned memory. The device still works. */
public final class OutOfDeviceMemoryException extends KilnException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with no cause. */
    public OutOfDeviceMemoryException(String message) {
        super(message);
    }

    /** Creates an exception that another one led to. */
    public OutOfDeviceMemoryException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
