package dev.kiln.runtime.spi;

/** A range of device memory. Immutable. */
public final class Region {
    private final long address;
    private final long bytes;

    private Region(long address, long bytes) {
        this.address = address;
        this.bytes = bytes;
    }

    /** Creates a range. */
    public static Region of(long address, long bytes) {
        return new Region(address, bytes);
    }

    /** Returns the device address of the first byte. */
    public long address() {
        return address;
    }

    /** Returns the size. */
    public long bytes() {
        return bytes;
    }
}
