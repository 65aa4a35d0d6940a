package dev.kiln.runtime;

/**
 * Supplies a device's buffers in place of Kiln's pool, so that one library can manage all of a GPU's memory. Any thread
 * may call it, and several at once.
 */
public interface Allocator {
    /**
     * Returns the device address of at least one byte, aligned to 16 or more and usable at once on every stream. Address
     * 0 counts as no room.
     *
     * @throws OutOfDeviceMemoryException if there is no room; Kiln gives back what it can and asks once more
     */
    long allocate(long bytes);

    /** Takes back one allocation, with the size that was asked for. None of Kiln's work still uses it. */
    void free(long address, long bytes);
}
