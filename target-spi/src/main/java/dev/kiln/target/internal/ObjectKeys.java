package dev.kiln.target.internal;

/** The properties of a {@code GpuObject} that only Kiln's own modules read. */
public final class ObjectKeys {
    /** The code holds a copy of data that the running program may change, so a device asks for it at each lookup. */
    public static final String SOURCE_MAY_CHANGE = "source-may-change";

    /** Of a translation alone: the chip that its code needs, in place of the one that was asked for. */
    public static final String CHIP = "needs-chip";

    private ObjectKeys() {}
}
