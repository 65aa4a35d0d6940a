package dev.kiln.gpu;

import dev.kiln.gpu.internal.Backing;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A {@link View} that is like an array of records, or of {@link Half} or {@link BFloat16}. */
public final class RecordView<T extends Record> extends View {
    RecordView(Backing backing) {
        super(MemorySegment.NULL, backing);
    }

    /** Views an array, and does not copy it, so that code which takes a view can also run on the JVM. */
    public static <T extends Record> RecordView<T> of(T[] array) {
        return new RecordView<>(new Listed(array.getClass().componentType(), Arrays.asList((Object[]) array)));
    }

    @Override
    public long length() {
        return records().length();
    }

    /** Returns an element. */
    @SuppressWarnings("unchecked") // The array or the buffer has this class.
    public T get(long index) {
        return (T) records().get(index);
    }

    /** Replaces an element, which cannot be null. */
    public void set(long index, T value) {
        records().set(index, Objects.requireNonNull(value));
    }

    @Override
    RecordView<T> slice(long from, long length) {
        return new RecordView<>(records().slice(from, length));
    }

    boolean holds(Class<?> element) {
        return records().element() == element;
    }

    private Backing records() {
        return Objects.requireNonNull(backing);
    }

    private record Listed(Class<?> element, List<Object> list) implements Backing {
        @Override
        public long length() {
            return list.size();
        }

        @Override
        public Object get(long index) {
            return list.get((int) checkIndex(index, length()));
        }

        @Override
        public void set(long index, Object value) {
            list.set((int) checkIndex(index, length()), value);
        }

        @Override
        public Backing slice(long from, long length) {
            return new Listed(element, list.subList((int) from, (int) (from + length)));
        }
    }
}
