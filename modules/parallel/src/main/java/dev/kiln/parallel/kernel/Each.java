package dev.kiln.parallel.kernel;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Stream;
import java.util.function.Consumer;

/** Work in which elements have nothing to do with each other. */
public final class Each {
    private Each() {}

    public static <T> void act(Stream stream, Source<T> source, Consumer<T> action) {
        Device device = stream.device();
        Split split = Split.fine(stream, source.length());
        var kernel = split.serial()
                ? device.<Source<T>, Consumer<T>, Long>kernel(Each::forEachRun)
                : device.<Source<T>, Consumer<T>, Long>kernel(Each::forEachTiles);
        kernel.launch(stream, split.grid(), source, action, split.span());
    }

    /** Writes a source that has no filter. */
    public static <T> void store(Stream stream, Source<T> source, Memory<T> target) {
        Device device = stream.device();
        Split split = Split.many(stream, source.length());
        var kernel = split.serial()
                ? device.<Source<T>, Memory<T>, Long>kernel(Each::storeRun)
                : device.<Source<T>, Memory<T>, Long>kernel(Each::storeTiles);
        kernel.launch(stream, split.grid(), source, target, split.span());
    }

    @BlockSize(1)
    private static <T> void forEachRun(Source<T> source, Consumer<T> action, long span) {
        forEach(source, action, span);
    }

    @BlockSize(Share.THREADS)
    private static <T> void forEachTiles(Source<T> source, Consumer<T> action, long span) {
        forEach(source, action, span);
    }

    /** Neighbouring threads get neighbouring indices, since the action may well use them on memory. */
    static <T> void forEach(Source<T> source, Consumer<T> action, long span) {
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        for (long i = start + Gpu.threadIdX(); i < end; i += Gpu.blockDimX()) {
            T value = source.get(i);
            if (value != null) {
                action.accept(value);
            }
        }
    }

    @BlockSize(1)
    @SuppressWarnings("NullAway") // There is no filter.
    private static <T> void storeRun(Source<T> source, Memory<T> target, long span) {
        long start = Split.start(span);
        long end = Math.min(Split.end(start, span, source), target.length());
        for (long i = start; i < end; i++) {
            target.set(i, source.get(i));
        }
    }

    @BlockSize(Share.THREADS)
    @SuppressWarnings("NullAway") // There is no filter.
    private static <T> void storeTiles(Source<T> source, Memory<T> target, long span) {
        long start = Split.start(span);
        long end = Split.end(start, span, source);
        for (long tile = start; tile < end; tile += Share.TILE) {
            Share share = Share.of(Share.stretchStart(tile, Share.TILE), end);
            Source.Items<T> items = source.fetch(share);
            Words<T> values = Words.local(target.kind);
            for (int item = 0; item < Share.ITEMS; item++) {
                if (share.has(item)) {
                    values.set(item, items.get(item));
                }
            }
            target.store(share, values);
        }
    }
}
