package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Stream;

/** Counts how often each index comes. A block counts in shared memory first, if the bins fit there. */
public final class Histogram {
    private static final int MOST_SHARED_BINS = 8192;
    private static final int BLOCKS_PER_PROCESSOR = 8;

    private Histogram() {}

    public static void queue(Stream stream, Source<Integer> source, Buffer counts) {
        Device device = stream.device();
        Split split = Split.of(stream, source.length(), Split.processors(stream) * BLOCKS_PER_PROCESSOR);
        var launch = (split.serial() ? device.kernel(Histogram::countRun) : device.kernel(Histogram::countTiles))
                .prepare(split.grid(), source, counts, split.span());
        counts.fill(0, stream);
        launch.launch(stream);
    }

    @BlockSize(1)
    private static void countRun(Source<Integer> source, LongView counts, long span) {
        int[] own = clearedBins(counts);
        Each.forEach(source, bin -> count(own, counts, bin), span);
        addBins(own, counts);
    }

    @BlockSize(Share.THREADS)
    private static void countTiles(Source<Integer> source, LongView counts, long span) {
        int[] own = clearedBins(counts);
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        Gpu.barrier();
        for (long tile = start; tile < end; tile += Share.TILE) {
            Share share = Share.of(Share.stretchStart(tile, Share.TILE), end);
            Source.Items<Integer> items = source.fetch(share);
            for (int item = 0; item < Share.ITEMS; item++) {
                Integer bin = share.has(item) ? items.get(item) : null;
                if (bin != null) {
                    count(own, counts, bin);
                }
            }
        }
        Gpu.barrier();
        addBins(own, counts);
    }

    private static int[] clearedBins(LongView counts) {
        int[] own = Gpu.sharedInts(counts.length() <= MOST_SHARED_BINS ? (int) counts.length() : 0);
        for (int bin = Gpu.threadIdX(); bin < own.length; bin += Gpu.blockDimX()) {
            own[bin] = 0;
        }
        return own;
    }

    private static void count(int[] own, LongView counts, int bin) {
        if (bin < 0 || bin >= own.length) {
            if (bin < 0 || bin >= counts.length()) {
                throw new ArrayIndexOutOfBoundsException(
                        "an element is none of the histogram's bins. Ask for more bins, or filter or clamp the elements");
            }
            Gpu.atomicAdd(counts, bin, 1);
        } else if (Gpu.blockDimX() == 1) {
            own[bin]++;
        } else {
            Gpu.atomicAdd(own, bin, 1);
        }
    }

    private static void addBins(int[] own, LongView counts) {
        for (int bin = Gpu.threadIdX(); bin < own.length; bin += Gpu.blockDimX()) {
            if (own[bin] != 0) {
                Gpu.atomicAdd(counts, bin, own[bin]);
            }
        }
    }
}
