package dev.kiln.runtime;

/**
 * A fault has poisoned the device's context. Closing is all that still works; a GPU then needs a new process. Some
 * drivers abort the process instead.
 */
public final class DeviceLostException extends DriverException {
    private static final long serialVersionUID = 1;

    /** Creates the exception from the driver function that failed, its result, and the whole message. */
    public DeviceLostException(String call, int code, String message) {
        super(call, code, message);
    }
}
