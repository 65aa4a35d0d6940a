package dev.kiln.runtime;

import dev.kiln.runtime.launch.GridRequest;
import org.jspecify.annotations.Nullable;

/** How many threads a launch has, how they form blocks, and each block's dynamic shared memory. Immutable. */
public final class Grid {
    final GridRequest request;

    private Grid(long x, long y, long z, boolean countsThreads, int blockX, int blockY, int blockZ, int sharedBytes) {
        request = new GridRequest(x, y, z, countsThreads, blockX, blockY, blockZ, sharedBytes);
    }

    /** Asks for at least this many threads, as {@link #cover(long, long, long)} does. */
    public static Grid cover(long threads) {
        return cover(threads, 1, 1);
    }

    /** Asks for at least this many threads along two axes, as {@link #cover(long, long, long)} does. */
    public static Grid cover(long x, long y) {
        return cover(x, y, 1);
    }

    /**
     * Asks for at least this many threads along each axis. Blocks are whole, so the kernel must ignore the threads
     * beyond. Without {@link #withBlock}, a block has 256 threads, or what the kernel allows or requires. With 0 threads
     * nothing runs.
     */
    public static Grid cover(long x, long y, long z) {
        requireAtLeast(0, "number of threads", x, y, z);
        return new Grid(x, y, z, true, 0, 0, 0, 0);
    }

    /** Asks for exactly this many blocks, as {@link #blocks(long, long, long)} does. */
    public static Grid blocks(long x) {
        return blocks(x, 1, 1);
    }

    /** Asks for exactly this many blocks along two axes, as {@link #blocks(long, long, long)} does. */
    public static Grid blocks(long x, long y) {
        return blocks(x, y, 1);
    }

    /**
     * Asks for exactly this many blocks along each axis. Without {@link #withBlock}, a block has one thread, or the size
     * that the kernel requires.
     */
    public static Grid blocks(long x, long y, long z) {
        requireAtLeast(1, "number of blocks", x, y, z);
        return new Grid(x, y, z, false, 0, 0, 0, 0);
    }

    /** Sets the threads of a block. */
    public Grid withBlock(int x) {
        return withBlock(x, 1, 1);
    }

    /** Sets the threads of a block along two axes. */
    public Grid withBlock(int x, int y) {
        return withBlock(x, y, 1);
    }

    /** Sets the threads of a block along each axis. */
    public Grid withBlock(int x, int y, int z) {
        requireAtLeast(1, "block size", x, y, z);
        return new Grid(request.x(), request.y(), request.z(), request.countsThreads(), x, y, z, request.sharedBytes());
    }

    /** Sets each block's dynamic shared memory. It may exceed 48 KiB, up to {@link DeviceInfo#maxSharedBytes}. */
    public Grid withSharedBytes(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("shared memory cannot be negative: " + bytes);
        }
        GridRequest old = request;
        return new Grid(
                old.x(), old.y(), old.z(), old.countsThreads(), old.blockX(), old.blockY(), old.blockZ(), bytes);
    }

    static void requireAtLeast(int least, String what, long x, long y, long z) {
        if (x < least || y < least || z < least) {
            throw new IllegalArgumentException(
                    "the " + what + " must be at least " + least + " on each axis, not " + GridRequest.triple(x, y, z));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that && request.equals(that.request);
    }

    @Override
    public int hashCode() {
        return request.hashCode();
    }

    @Override
    public String toString() {
        return request.toString();
    }
}
