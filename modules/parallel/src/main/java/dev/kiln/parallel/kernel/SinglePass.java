package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.parallel.plan.Style;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;

/**
 * Scans and filters that read their source once. A block works through its span into shared memory, learns by
 * {@link LookBack} what comes before that, and writes it out. The wait is long, and is hidden only if the blocks of a
 * multiprocessor hold far more than their registers could.
 */
final class SinglePass {
    private static final int MOST_WORDS = 4 * Share.TILE;

    private SinglePass() {}

    static boolean suits(Stream stream, long length) {
        return Style.of(stream.device().info()) == Style.SINGLE_PASS && length / Share.TILE < Split.mostBlocks(stream);
    }

    static <T> void scan(
            Stream stream, Scratch scratch, Source<T> source, Monoid<T> monoid, Memory<T> target, boolean exclusive) {
        int words = sharedWords(stream);
        int blocks = blocks(source, words / monoid.kind.words());
        LookBack<T> lookBack = LookBack.queue(stream, scratch, blocks, monoid);
        stream.device()
                .withConstant(0, words)
                .<Integer, Source<T>, LookBack<T>, Memory<T>, Boolean>kernel(SinglePass::scanOnce)
                .launch(stream, Grid.blocks(blocks), source, lookBack, target, exclusive);
    }

    static <T> void compact(Stream stream, Scratch scratch, Source<T> source, Memory<T> target, Buffer count) {
        int words = sharedWords(stream);
        int blocks = blocks(source, words / target.kind.words());
        LookBack<Long> lookBack = LookBack.queue(stream, scratch, blocks, Monoid.COUNT);
        stream.device()
                .withConstant(0, words)
                .<Integer, Source<T>, LookBack<Long>, Memory<T>, Memory<Long>>kernel(SinglePass::compactOnce)
                .launch(stream, Grid.blocks(blocks), source, lookBack, target, Memory.of(Kind.LONG, count));
    }

    /** Takes the larger size only where that leaves room for three blocks. */
    private static int sharedWords(Stream stream) {
        return stream.device().info().maxSharedBytes() > 3 * MOST_WORDS * Integer.BYTES ? MOST_WORDS : MOST_WORDS / 2;
    }

    private static int blocks(Source<?> source, int span) {
        return (int) Math.max(1, Math.ceilDiv(source.length(), span));
    }

    @BlockSize(Share.THREADS)
    private static <T> void scanOnce(
            int words, Source<T> source, LookBack<T> lookBack, Memory<T> target, boolean exclusive) {
        Monoid<T> monoid = lookBack.monoid();
        int[] parked = Gpu.sharedInts(words);
        int span = words / monoid.kind.words();
        int number = lookBack.claim();
        long start = Share.stretchStart((long) number * span, span);
        T total = monoid.identity;
        for (int turn = 0; turn < span / Share.TILE; turn++) {
            Gpu.unroll(1);
            Words<T> results = Words.local(monoid.kind);
            Share share = Share.of(start + (long) turn * Share.subgroupItems(), source.length());
            total = Scan.scanShare(share, source, monoid, total, exclusive, results);
            for (int word = 0; word < results.words.length; word += 4) {
                Gpu.copy128(results.words, word, parked, parkingPlace(turn * results.words.length + word));
            }
        }
        TileTotals<T> totals = TileTotals.of(monoid, total);
        T before = monoid.add(lookBack.before(number, totals.all()), totals.before());
        for (int turn = 0; turn < span / Share.TILE; turn++) {
            Gpu.unroll(1);
            Words<T> results = Words.local(monoid.kind);
            for (int word = 0; word < results.words.length; word += 4) {
                Gpu.copy128(parked, parkingPlace(turn * results.words.length + word), results.words, word);
            }
            Scan.prefix(monoid, before, results, 0, Share.ITEMS);
            target.store(Share.of(start + (long) turn * Share.subgroupItems(), source.length()), results);
        }
    }

    /** Takes the first of four of a thread's words. */
    private static int parkingPlace(int word) {
        return word * Share.THREADS + 4 * Gpu.threadIdX();
    }

    @BlockSize(Share.THREADS)
    private static <T> void compactOnce(
            int words, Source<T> source, LookBack<Long> lookBack, Memory<T> target, Memory<Long> count) {
        var gathered = new Words<>(target.kind, Gpu.sharedInts(words));
        int span = words / target.kind.words();
        int number = lookBack.claim();
        int own = Share.subgroup() * Share.stretch(span);
        int end = own;
        for (int done = 0; done < Share.stretch(span); done += Share.subgroupItems()) {
            Gpu.unroll(1);
            end = Compact.gather(Share.of((long) number * span + own + done, source.length()), source, gathered, end);
        }
        TileTotals<Long> totals = TileTotals.of(lookBack.monoid(), (long) end - own);
        long before = lookBack.before(number, totals.all());
        if (number == Gpu.gridDimX() - 1 && Gpu.threadIdX() == 0) {
            count.set(0, before + totals.all());
        }
        Compact.drain(gathered, own, end - own, target, before + totals.before());
    }
}
