package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.plan.Style;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;

/**
 * How the indices are dealt to blocks: each gets a span, which on a GPU is of whole tiles. It depends only on the length and the device, so
 * floating-point results are the same on every run.
 */
record Split(long span, int blocks, boolean serial) {
    /** Enough that the last blocks to end leave little of the device idle. */
    private static final int BLOCKS_PER_PROCESSOR = 32;

    private static final int FINE_BLOCKS_PER_PROCESSOR = 512;

    /** Small, since a few elements may be much work. */
    private static final int LEAST_SERIAL_SPAN = 64;

    /** Keeps a block's counts within an int. */
    private static final long MOST_SPAN = 1L << 30;

    /** For kernels whose blocks each leave a result. */
    static Split few(Stream stream, long length) {
        return of(stream, length, processors(stream) * BLOCKS_PER_PROCESSOR);
    }

    /** For a reduction alone. Its totals are combined by wide loads, so it can afford more of them. */
    static Split forTotal(Stream stream, long length) {
        return isSerial(stream)
                ? few(stream, length)
                : of(stream, length, processors(stream) * 2 * BLOCKS_PER_PROCESSOR);
    }

    /** For kernels whose blocks cost nothing more than their elements do. */
    static Split many(Stream stream, long length) {
        return isSerial(stream) ? few(stream, length) : of(stream, length, mostBlocks(stream));
    }

    /** For work of any cost for each index, of which there may be few. A span is not made of tiles. */
    static Split fine(Stream stream, long length) {
        return isSerial(stream)
                ? few(stream, length)
                : of(
                        stream,
                        length,
                        Math.min(processors(stream) * FINE_BLOCKS_PER_PROCESSOR, mostBlocks(stream)),
                        Share.THREADS);
    }

    static Split of(Stream stream, long length, long mostBlocks) {
        return of(stream, length, mostBlocks, isSerial(stream) ? LEAST_SERIAL_SPAN : Share.TILE);
    }

    private static Split of(Stream stream, long length, long mostBlocks, int unit) {
        long units = Math.ceilDiv(Math.ceilDiv(length, mostBlocks), unit);
        long span = Math.clamp(units, 1, MOST_SPAN / unit) * unit;
        return new Split(span, Math.toIntExact(Math.max(1, Math.ceilDiv(length, span))), isSerial(stream));
    }

    private static boolean isSerial(Stream stream) {
        return Style.of(stream.device().info()) == Style.SERIAL;
    }

    static long mostBlocks(Stream stream) {
        DeviceInfo device = stream.device().info();
        return Math.min(device.maxGrid(0), device.maxThreadsPerAxis() / Share.THREADS);
    }

    static long processors(Stream stream) {
        return Math.max(1, stream.device().info().multiprocessors());
    }

    Grid grid() {
        return Grid.blocks(blocks);
    }

    /** In a kernel, returns where the block's span starts. The bound shows the compiler that no index is negative. */
    static long start(long span) {
        return Math.max(Gpu.blockIdX() * span, 0);
    }

    static long end(long start, long span, Source<?> source) {
        return Math.min(start + span, source.length());
    }
}
