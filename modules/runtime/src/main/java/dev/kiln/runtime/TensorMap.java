package dev.kiln.runtime;

import dev.kiln.runtime.memory.BufferView;
import dev.kiln.runtime.memory.Shape;
import dev.kiln.runtime.memory.TensorMapView;
import dev.kiln.runtime.order.Capture;
import java.util.Arrays;

/**
 * Describes a shaped buffer to hardware that copies whole tiles between it and shared memory. Any thread may use it,
 * and several at once.
 *
 * <p>It is an argument for a parameter that is the descriptor itself, or a pointer to it. The launch is ordered as a
 * write of the buffer, since a kernel may store tiles too. A tile that reaches outside the buffer is filled with zeros.
 *
 * <p>The caller closes it, which is safe while kernels still use it, and leaves the buffer open. The buffer must be
 * open for each launch.
 */
public final class TensorMap implements AutoCloseable {
    /** How the 16-byte pieces of a tile's rows are permuted in shared memory, so that a column spans its banks. */
    public enum Swizzle {
        /** The tile is row-major. */
        NONE(0),
        /** Within rows of up to 32 bytes. */
        BYTES_32(32),
        /** Within rows of up to 64 bytes. */
        BYTES_64(64),
        /** Within rows of up to 128 bytes. */
        BYTES_128(128);

        private final int bytes;

        Swizzle(int bytes) {
            this.bytes = bytes;
        }
    }

    final TensorMapView view;
    private final Buffer descriptor;

    private TensorMap(BufferView tensor, Buffer descriptor, byte[] bytes, int[] tile) {
        this.descriptor = descriptor;
        view = new TensorMapView(tensor, descriptor.view, bytes, tile);
    }

    /** Creates a map with no swizzle, as {@link #of(Buffer, Swizzle, int...)} does. */
    public static TensorMap of(Buffer buffer, int... tile) {
        return of(buffer, Swizzle.NONE, tile);
    }

    /**
     * Creates a map of a buffer, or of a view whose last stride is 1.
     *
     * @param tile the tile's size in each dimension, outermost first as in {@link Buffer#shape}
     * @throws IllegalArgumentException if the device cannot copy such tiles of such a buffer
     * @throws IllegalStateException if the buffer or its device is closed
     * @throws dev.kiln.target.KilnException if the device has no such hardware
     */
    public static TensorMap of(Buffer buffer, Swizzle swizzle, int... tile) {
        int[] sizes = tile.clone();
        Device device = buffer.device();
        device.state.lifetime.enter();
        // A descriptor never changes, so it is uploaded at once even during a capture.
        Capture capture = device.open.queues.exchangeCapture(null);
        try {
            byte[] bytes = encode(buffer, swizzle, sizes);
            return new TensorMap(buffer.view, device.upload(bytes), bytes, sizes);
        } finally {
            device.open.queues.exchangeCapture(capture);
            device.state.lifetime.exit();
        }
    }

    /**
     * Returns the descriptor, for a kernel that takes several in one buffer. It is valid while the mapped buffer is open
     * and reachable, and a launch that gets only these bytes is not ordered with that buffer's other uses.
     */
    public byte[] toByteArray() {
        view.checkOpen();
        return view.bytes.clone();
    }

    /** Frees the descriptor after queued work, without waiting. */
    @Override
    public void close() {
        descriptor.close();
    }

    /** Returns the shapes, such as {@code f32[64x128] in tiles of [8, 32]}. */
    @Override
    public String toString() {
        return view.toString();
    }

    private static byte[] encode(Buffer buffer, Swizzle swizzle, int[] tile) {
        long address = buffer.address();
        Shape shape = buffer.view.shape;
        try {
            check(shape, tile);
            return buffer.device()
                    .state
                    .context()
                    .encodeTensorMap(
                            address,
                            buffer.type(),
                            shape.sizes.clone(),
                            shape.strides.clone(),
                            tile.clone(),
                            swizzle.bytes);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "cannot map " + buffer + " in tiles of " + Arrays.toString(tile) + ": " + e.getMessage(), e);
        }
    }

    private static void check(Shape shape, int[] tile) {
        if (tile.length != shape.sizes.length || tile.length == 0) {
            throw new IllegalArgumentException("the tile needs one size for each of the buffer's dimensions, and at"
                    + " least one. Use buffer.reshape(...)");
        } else if (shape.length == 0 || Arrays.stream(tile).anyMatch(size -> size <= 0)) {
            throw new IllegalArgumentException("every size must be positive");
        } else if (shape.strides[tile.length - 1] != 1
                || Arrays.stream(shape.strides).anyMatch(stride -> stride < 0)) {
            throw new IllegalArgumentException("the last stride must be 1, and none may be negative");
        }
    }
}
