package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.collect.Lanes;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Stream;
import java.util.function.LongFunction;

/**
 * Writes the elements that filters keep side by side, in their order. Their places are a scan of their count. On a GPU a
 * subgroup gathers them in shared memory first, so that its stores are coalesced.
 */
public final class Compact {
    private Compact() {}

    /** Queues the work and does not wait. It writes the number of elements to {@code count}. */
    public static <T> void queue(Stream stream, Scratch scratch, Source<T> source, Memory<T> target, Buffer count) {
        if (SinglePass.suits(stream, source.length())) {
            SinglePass.compact(stream, scratch, source, target, count);
            return;
        }
        Split split = Split.few(stream, source.length());
        secondPass(stream, split, source, firstPass(stream, scratch, split, source, count), target);
    }

    /** Waits for the number of elements, and queues their writing to the buffer that is given for it. */
    public static <T> Buffer counted(
            Stream stream, Scratch scratch, Kind<T> kind, Source<T> source, LongFunction<Buffer> place) {
        Split split = Split.few(stream, source.length());
        Buffer count = Memory.allocate(scratch, Kind.LONG, 1);
        Carries<Long> carries = firstPass(stream, scratch, split, source, count);
        Buffer target = place.apply(Memory.read(stream, Kind.LONG, count));
        secondPass(stream, split, source, carries, Memory.of(kind, target));
        return target;
    }

    /** Returns a source whose sum is the number of elements. */
    public static <T> Source<Long> ones(Source<T> source) {
        return new Source.Mapped<>(source, _ -> 1L);
    }

    private static Carries<Long> firstPass(
            Stream stream, Scratch scratch, Split split, Source<?> source, Buffer count) {
        return Reduce.firstPass(stream, scratch, split, ones(source), Monoid.COUNT, count);
    }

    private static <T> void secondPass(
            Stream stream, Split split, Source<T> source, Carries<Long> carries, Memory<T> target) {
        Device device = stream.device();
        var kernel = split.serial()
                ? device.<Source<T>, Carries<Long>, Memory<T>, Long>kernel(Compact::compactRun)
                : device.<Source<T>, Carries<Long>, Memory<T>, Long>kernel(Compact::compactTiles);
        kernel.launch(stream, split.grid(), source, carries, target, split.span());
    }

    @BlockSize(1)
    private static <T> void compactRun(Source<T> source, Carries<Long> carries, Memory<T> target, long span) {
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        long place = carries.beforeBlock();
        for (long i = start; i < end; i++) {
            T value = source.get(i);
            if (value != null) {
                requireRoom(target, place + 1);
                target.set(place++, value);
            }
        }
    }

    @BlockSize(Share.THREADS)
    private static <T> void compactTiles(Source<T> source, Carries<Long> carries, Memory<T> target, long span) {
        var gathered = new Words<>(target.kind, Gpu.sharedInts(Share.TILE * target.kind.words()));
        int own = Share.subgroup() * Share.subgroupItems();
        long start = Share.stretchStart(Split.start(span), span);
        long place = carries.beforeSubgroup(Monoid.COUNT);
        for (int done = 0; done < Share.stretch(span); done += Share.subgroupItems()) {
            int kept = gather(Share.of(start + done, source.length()), source, gathered, own) - own;
            Gpu.subgroupBarrier();
            drain(gathered, own, kept, target, place);
            Gpu.subgroupBarrier();
            place += kept;
        }
    }

    /** Puts what the subgroup's shares keep at a place in shared memory, and returns where that ends. */
    static <T> int gather(Share share, Source<T> source, Words<T> gathered, int start) {
        Source.Items<T> items = source.fetch(share);
        Words<T> values = Words.local(gathered.kind);
        // Not the bits of an int: ptxas 13.0 runs out of predicates on those.
        boolean[] keeps = new boolean[Share.ITEMS];
        // A byte for each round, so that one scan serves all four. No lane has more than 252 before it.
        int counts = 0;
        for (int item = 0; item < Share.ITEMS; item++) {
            T value = share.has(item) ? items.get(item) : null;
            if (value != null) {
                values.set(item, value);
                keeps[item] = true;
                counts += 1 << byteOfRound(item);
            }
        }
        int before = Lanes.scanLeading(counts, Integer::sum) - counts;
        int end = start;
        for (int first = 0; first < Share.ITEMS; first += Share.WIDTH) {
            int place = end + ((before >>> byteOfRound(first)) & 0xff);
            for (int item = first; item < first + Share.WIDTH; item++) {
                if (keeps[item]) {
                    gathered.set(gathered.unchecked(place++), values.get(item));
                }
            }
            end = TileTotals.ofLastLane(place);
        }
        return end;
    }

    private static int byteOfRound(int item) {
        return Byte.SIZE * (item / Share.WIDTH);
    }

    /** Copies what a subgroup has gathered to its place in the target. */
    static <T> void drain(Words<T> gathered, int start, int count, Memory<T> target, long place) {
        requireRoom(target, place + count);
        for (int i = Gpu.laneId(); i < count; i += Gpu.subgroupSize()) {
            target.set(place + i, gathered.get(gathered.unchecked(start + i)));
        }
    }

    private static void requireRoom(Memory<?> target, long elements) {
        if (elements > target.length()) {
            throw new IllegalArgumentException(
                    "the pipeline keeps more elements than its target holds. Pass a longer buffer");
        }
    }
}
