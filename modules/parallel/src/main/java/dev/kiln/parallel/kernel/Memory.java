package dev.kiln.parallel.kernel;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.LongView;
import dev.kiln.gpu.View;
import dev.kiln.parallel.plan.Scratch;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;

/** The elements of a buffer, through a view of their bits. */
public final class Memory<T> implements Source<T>, Sink<T> {
    final Kind<T> kind;
    private final View bits;

    private Memory(Kind<T> kind, View bits) {
        this.kind = kind;
        this.bits = bits;
    }

    public static <T> Memory<T> of(Kind<T> kind, Buffer buffer) {
        boolean narrow = kind.words() == 1;
        Buffer bits = kind.type().isFloat() ? buffer.as(narrow ? ElementType.I32 : ElementType.I64) : buffer;
        return new Memory<>(kind, narrow ? bits.ints() : bits.longs());
    }

    public static Buffer allocate(Scratch scratch, Kind<?> kind, long length) {
        return scratch.allocate(kind.type(), length * slots(kind));
    }

    /** Waits for a buffer's one element, and throws what the kernels that made it threw. */
    public static <T> T read(Stream stream, Kind<T> kind, Buffer buffer) {
        int[] words = new int[kind.words()];
        buffer.as(ElementType.I32).copyTo(MemorySegment.ofArray(words), stream);
        return new Words<>(kind, words).get(0);
    }

    /** Returns how many of the view's numbers make an element. */
    private static int slots(Kind<?> kind) {
        return kind.words() == 4 ? 2 : 1;
    }

    @Override
    public long length() {
        return bits.length() / slots(kind);
    }

    @Override
    public T get(long index) {
        if (bits instanceof IntView ints) {
            return kind.of(ints.get(index), 0);
        }
        LongView longs = (LongView) bits;
        return slots(kind) == 1
                ? kind.of(longs.get(index), 0)
                : kind.of(longs.get(2 * index), longs.get(2 * index + 1));
    }

    @Override
    public void set(long index, T value) {
        if (bits instanceof IntView ints) {
            ints.set(index, (int) kind.low(value));
            return;
        }
        LongView longs = (LongView) bits;
        longs.set(index * slots(kind), kind.low(value));
        if (slots(kind) == 2) {
            longs.set(2 * index + 1, kind.high(value));
        }
    }

    @Override
    public Items<T> fetch(Share share) {
        Words<T> values = Words.local(kind);
        if (share.rest() > 0) {
            fetchRest(share, values);
        }
        for (int word = 0; word < values.words.length; word += 4) {
            int item = word / kind.words();
            if (share.hasRoundOf(item)) {
                Gpu.copy128(bits, share.index(item) * slots(kind), values.words, word);
            }
        }
        return values::get;
    }

    /** Fills every round alike, which spares finding the one in which the elements end. */
    private void fetchRest(Share share, Words<T> values) {
        for (int place = 0; place < Share.WIDTH - 1; place++) {
            T value = get(share.restIndex() + Math.min(place, share.rest() - 1));
            for (int item = place; item < Share.ITEMS; item += Share.WIDTH) {
                values.set(item, value);
            }
        }
    }

    @Override
    public void store(Share share, Words<T> values) {
        for (int word = 0; word < values.words.length; word += 4) {
            int item = word / kind.words();
            if (share.hasRoundOf(item)) {
                Gpu.copy128(values.words, word, bits, share.index(item) * slots(kind));
            }
        }
        if (share.rest() > 0) {
            storeRest(share, values);
        }
    }

    private void storeRest(Share share, Words<T> values) {
        for (int place = 0; place < Share.WIDTH - 1; place++) {
            T value = values.get(place);
            for (int item = place + Share.WIDTH; item < Share.ITEMS; item += Share.WIDTH) {
                value = share.has(item) ? values.get(item) : value;
            }
            if (place < share.rest()) {
                set(share.restIndex() + place, value);
            }
        }
    }
}
