package dev.kiln.runtime.nativecall;

/** The numbers on which the drivers' headers agree. Each plug-in's tests compare them with its own. */
public final class Codes {
    public static final int SUCCESS = 0;
    public static final int OUT_OF_MEMORY = 2;
    public static final int DEINITIALIZED = 4;
    public static final int NO_DEVICE = 100;
    public static final int NOT_FOUND = 500;
    public static final int NOT_READY = 600;
    public static final int CAPTURE_IMPLICIT = 906;

    public static final int CAPTURE_MODE_RELAXED = 2;
    public static final int CAPTURE_STATUS_NONE = 0;

    public static final int STREAM_PER_THREAD = 2;
    public static final int STREAM_NON_BLOCKING = 1;
    public static final int EVENT_DISABLE_TIMING = 2;
    public static final int PINNED_PORTABLE = 1;
    public static final int PINNED_MAPPED = 2;

    public static final int FUNCTION_MAX_THREADS = 0;
    public static final int FUNCTION_SHARED_BYTES = 1;

    public static final int LAUNCH_BUFFER_POINTER = 1;
    public static final int LAUNCH_BUFFER_SIZE = 2;

    private Codes() {}
}
