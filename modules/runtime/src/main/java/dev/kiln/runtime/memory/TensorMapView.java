package dev.kiln.runtime.memory;

import java.util.Arrays;

/** What a launch needs of a tensor map. Safe for many threads. */
public final class TensorMapView {
    /** The memory that the descriptor points to. */
    public final BufferView tensor;

    /** A copy of the bytes in device memory, for a kernel that takes a pointer. */
    public final BufferView descriptor;

    public final byte[] bytes;

    private final int[] tile;

    public TensorMapView(BufferView tensor, BufferView descriptor, byte[] bytes, int[] tile) {
        this.tensor = tensor;
        this.descriptor = descriptor;
        this.bytes = bytes;
        this.tile = tile;
    }

    public void checkOpen() {
        if (descriptor.isClosed()) {
            throw new IllegalStateException("the tensor map is closed");
        }
        tensor.checkOpen();
    }

    @Override
    public String toString() {
        return tensor + " in tiles of " + Arrays.toString(tile);
    }
}
