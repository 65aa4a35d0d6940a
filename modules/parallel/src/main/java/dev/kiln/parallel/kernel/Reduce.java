package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Lanes;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.Stream;

/**
 * Combines elements in their order. Each block leaves its total, and then one block combines those. Both steps are one
 * kernel, which is compiled and packed once.
 */
public final class Reduce {
    private static final int STEP_PARAMETER = 0;
    private static final int SPANS = 0;
    private static final int TOTAL = 1;
    private static final int TOTAL_AND_CARRIES = 2;

    private Reduce() {}

    /** Queues the work, which writes the result's one element. */
    public static <T> void queue(Stream stream, Scratch scratch, Source<T> source, Monoid<T> monoid, Buffer result) {
        queue(stream, scratch, Split.forTotal(stream, source.length()), source, monoid, result, TOTAL);
    }

    /** Also works out what a second pass over the same split needs, so that none of its blocks has to wait. */
    static <T> Carries<T> firstPass(
            Stream stream, Scratch scratch, Split split, Source<T> source, Monoid<T> monoid, Buffer result) {
        return queue(stream, scratch, split, source, monoid, result, TOTAL_AND_CARRIES);
    }

    private static <T> Carries<T> queue(
            Stream stream, Scratch scratch, Split split, Source<T> source, Monoid<T> monoid, Buffer result, int last) {
        Device device = stream.device();
        Carries<T> carries = Carries.allocate(device.info(), scratch, split, monoid.kind);
        var kernel = split.serial()
                ? device.<Integer, Source<T>, Monoid<T>, Carries<T>, Memory<T>, Long>kernel(Reduce::reduceRun)
                : device.<Integer, Source<T>, Monoid<T>, Carries<T>, Memory<T>, Long>kernel(Reduce::reduceTiles);
        Launch launch = kernel.prepare(
                split.grid(), SPANS, source, monoid, carries, Memory.of(monoid.kind, result), split.span());
        launch.launch(stream);
        launch.setInt(STEP_PARAMETER, last).setGrid(Grid.blocks(1)).launch(stream);
        return carries;
    }

    @BlockSize(1)
    private static <T> void reduceRun(
            int step, Source<T> source, Monoid<T> monoid, Carries<T> carries, Memory<T> result, long span) {
        if (step != SPANS) {
            result.set(0, carries.scanBlocks(monoid, monoid.identity, 0, carries.blocks()));
            return;
        }
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        T total = monoid.identity;
        for (long i = start; i < end; i++) {
            total = monoid.add(total, source.get(i));
        }
        carries.setOfBlock(total);
    }

    @BlockSize(Share.THREADS)
    private static <T> void reduceTiles(
            int step, Source<T> source, Monoid<T> monoid, Carries<T> carries, Memory<T> result, long span) {
        int each = Math.ceilDiv(carries.blocks(), Share.THREADS);
        int from = Gpu.threadIdX() * each;
        int to = Math.min(from + each, carries.blocks());
        T own = switch (step) {
            case SPANS -> reduceStretch(source, source.length(), monoid, span);
            case TOTAL -> reduceStretch(carries.memory(), carries.blocks(), monoid, wholeTiles(carries.blocks()));
            default -> carries.reduceBlocks(monoid, from, to);
        };
        T lanes = Lanes.scanLeading(own, monoid.operator);
        TileTotals<T> totals = TileTotals.of(monoid, TileTotals.ofLastLane(lanes));
        if (step == SPANS) {
            carries.setOfSubgroup(totals.before());
            carries.setOfBlock(totals.all());
            return;
        }
        if (step == TOTAL_AND_CARRIES) {
            carries.scanBlocks(monoid, TileTotals.beforeLane(monoid, totals.before(), lanes), from, to);
        }
        if (Gpu.threadIdX() == 0) {
            result.set(0, totals.all());
        }
    }

    private static long wholeTiles(int length) {
        return (long) Math.ceilDiv(length, Share.TILE) * Share.TILE;
    }

    /** Returns totals that, combined across the lanes, give that of the subgroup's stretch. */
    private static <T> T reduceStretch(Source<T> source, long end, Monoid<T> monoid, long span) {
        long start = Share.stretchStart(Split.start(span), span);
        T total = monoid.identity;
        for (int done = 0; done < Share.stretch(span); done += Share.subgroupItems()) {
            Share share = Share.of(start + done, end);
            Source.Items<T> items = source.fetch(share);
            for (int first = 0; first < Share.ITEMS; first += Share.WIDTH) {
                T own = monoid.commutes() ? total : monoid.identity;
                for (int item = first; item < first + Share.WIDTH; item++) {
                    if (share.has(item)) {
                        own = monoid.add(own, items.get(item));
                    }
                }
                total = monoid.commutes() ? own : addLanes(monoid, total, own);
            }
        }
        return total;
    }

    /** Only the last lane keeps the total. */
    private static <T> T addLanes(Monoid<T> monoid, T total, T own) {
        T lanes = Lanes.scanLeading(own, monoid.operator);
        return Gpu.laneId() == Gpu.subgroupSize() - 1 ? monoid.add(total, lanes) : total;
    }
}
