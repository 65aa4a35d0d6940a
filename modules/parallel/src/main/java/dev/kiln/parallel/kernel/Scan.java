package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.parallel.collect.Lanes;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Stream;

/** Running totals of a source that has no filter. */
public final class Scan {
    private Scan() {}

    /** Queues the work. The target may be the very memory that the source reads. */
    public static <T> void queue(
            Stream stream, Scratch scratch, Source<T> source, Monoid<T> monoid, boolean exclusive, Buffer target) {
        Memory<T> memory = Memory.of(monoid.kind, target);
        // In a single pass, how floats are grouped, and so rounded, would depend on timing.
        if (!monoid.kind.type().isFloat() && SinglePass.suits(stream, source.length())) {
            SinglePass.scan(stream, scratch, source, monoid, memory, exclusive);
            return;
        }
        Split split = Split.few(stream, source.length());
        Buffer total = Memory.allocate(scratch, monoid.kind, 1);
        Carries<T> carries = Reduce.firstPass(stream, scratch, split, source, monoid, total);
        secondPass(stream, split, source, monoid, carries, memory, exclusive);
    }

    static <T> void secondPass(
            Stream stream,
            Split split,
            Source<T> source,
            Monoid<T> monoid,
            Carries<T> carries,
            Sink<T> sink,
            boolean exclusive) {
        Device device = stream.device();
        var kernel = split.serial()
                ? device.<Source<T>, Monoid<T>, Carries<T>, Sink<T>, Boolean, Long>kernel(Scan::scanRun)
                : device.<Source<T>, Monoid<T>, Carries<T>, Sink<T>, Boolean, Long>kernel(Scan::scanTiles);
        kernel.launch(stream, split.grid(), source, monoid, carries, sink, exclusive, split.span());
    }

    @BlockSize(1)
    private static <T> void scanRun(
            Source<T> source, Monoid<T> monoid, Carries<T> carries, Sink<T> sink, boolean exclusive, long span) {
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        T total = carries.beforeBlock();
        for (long i = start; i < end; i++) {
            T next = monoid.add(total, source.get(i));
            sink.set(i, exclusive ? total : next);
            total = next;
        }
    }

    @BlockSize(Share.THREADS)
    private static <T> void scanTiles(
            Source<T> source, Monoid<T> monoid, Carries<T> carries, Sink<T> sink, boolean exclusive, long span) {
        long start = Share.stretchStart(Split.start(span), span);
        T total = carries.beforeSubgroup(monoid);
        for (int done = 0; done < Share.stretch(span); done += Share.subgroupItems()) {
            Share share = Share.of(start + done, source.length());
            Words<T> results = Words.local(monoid.kind);
            total = scanShare(share, source, monoid, total, exclusive, results);
            sink.store(share, results);
        }
    }

    /** Goes on from a total through the subgroup's shares, and returns the total after them. */
    static <T> T scanShare(
            Share share, Source<T> source, Monoid<T> monoid, T before, boolean exclusive, Words<T> results) {
        Source.Items<T> items = source.fetch(share);
        T total = before;
        for (int first = 0; first < Share.ITEMS; first += Share.WIDTH) {
            T own = monoid.identity;
            for (int item = first; item < first + Share.WIDTH; item++) {
                T next = share.has(item) ? monoid.add(own, items.get(item)) : own;
                results.set(item, exclusive ? own : next);
                own = next;
            }
            T lanes = Lanes.scanLeading(own, monoid.operator);
            prefix(monoid, TileTotals.beforeLane(monoid, total, lanes), results, first, Share.WIDTH);
            total = monoid.add(total, TileTotals.ofLastLane(lanes));
        }
        return total;
    }

    static <T> void prefix(Monoid<T> monoid, T before, Words<T> results, int first, int count) {
        for (int item = first; item < first + count; item++) {
            results.set(item, monoid.add(before, results.get(item)));
        }
    }
}
