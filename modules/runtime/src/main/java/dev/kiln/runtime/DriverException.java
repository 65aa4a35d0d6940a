package dev.kiln.runtime;

import dev.kiln.target.KilnException;

/** A call to a device's driver failed. The message has the call, the code, and the driver's name and text for it. */
public class DriverException extends KilnException {
    private static final long serialVersionUID = 1;

    private final String call;
    private final int code;

    /** Creates the exception from the driver function that failed, its result, and the whole message. */
    public DriverException(String call, int code, String message) {
        super(message);
        this.call = call;
        this.code = code;
    }

    /** Returns the driver function that failed. */
    public final String call() {
        return call;
    }

    /** Returns the driver's own error code. */
    public final int code() {
        return code;
    }
}
