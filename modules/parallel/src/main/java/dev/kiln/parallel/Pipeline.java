package dev.kiln.parallel;

import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.parallel.stage.Keyed;
import dev.kiln.parallel.stage.Results;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/**
 * Stages of work on a device, which read as those of {@code java.util.stream} do, and keep the elements' order.
 *
 * <p>A pipeline is immutable, safe for many threads, and has nothing to close. Nothing runs until a result is asked for,
 * and it runs again for each, so its buffers must be open until then. A method that returns numbers waits for them.
 *
 * <p>Functions are compiled into kernels, and may capture what a kernel may. Except for the action of {@code forEach},
 * one may be called twice for an element, so it must have no effects. An operator must be associative and need not
 * commute, and its identity must change no value that it is combined with. What a function throws is thrown by the next
 * wait, as for any kernel.
 *
 * @param <T> the elements' box
 * @param <P> the pipeline's own class
 */
public abstract sealed class Pipeline<T, P extends Pipeline<T, P>>
        permits IntPipeline, LongPipeline, FloatPipeline, DoublePipeline {
    final Stream stream;
    final Stage<T> stage;
    private final BiFunction<Stream, Stage<T>, P> constructor;

    Pipeline(Stream stream, Stage<T> stage, BiFunction<Stream, Stage<T>, P> constructor) {
        this.stream = stream;
        this.stage = stage;
        this.constructor = constructor;
    }

    /**
     * Returns this pipeline with all its work on a stream of its device. Otherwise that is the default stream. The work of
     * a pipeline that it is zipped with, or takes its keys from, goes there too.
     */
    public final P on(Stream stream) {
        requireSameDevice(stream, "the stream");
        return constructor.apply(stream, stage);
    }

    /** Returns the elements in ascending order, which for floating-point numbers is that of {@code Arrays.sort}. */
    public final P sorted() {
        return then(stage.sorted());
    }

    /**
     * Returns the keys in ascending order, each with the element that had its index. Equal keys keep their order. The caller
     * closes the result.
     */
    public final KeyedBuffers sortByKey(Pipeline<?, ?> keys) {
        return new KeyedBuffers(Keyed.sort(stream, stageOf(keys), stage));
    }

    /** Returns the number of elements. Every function runs. */
    public final long count() {
        return results().count();
    }

    /** Queues {@link #count}, to be written to a buffer of one {@code i64}. */
    public final void countInto(Buffer result) {
        results().countInto(result);
    }

    /** Returns the elements in a new buffer, which the caller closes. It waits only if a filter decides the length. */
    public final Buffer toBuffer() {
        return results().toBuffer();
    }

    /**
     * Writes the elements to the start of a buffer, which may be one that the pipeline starts from, and returns their
     * number. It waits only if a filter decides that. No function may read the target through a view that it has
     * captured, since other threads are writing it.
     *
     * @throws IllegalArgumentException if the buffer is too short or of another type. It is then unchanged
     */
    public final long into(Buffer target) {
        return results().into(target);
    }

    /**
     * Like {@link #into(Buffer)}, but writes the number to a buffer of one {@code i64} outside the target. So it need
     * not wait for a filter, unless a scan, a sort or a zip follows that.
     * If the filter keeps too many, the next wait throws.
     */
    public final void into(Buffer target, Buffer count) {
        results().into(target, count);
    }

    final P then(Stage<T> next) {
        return constructor.apply(stream, next);
    }

    final Results<T> results() {
        return new Results<>(stream, stage);
    }

    final Monoid<T> monoid(T identity, BinaryOperator<T> operator) {
        return new Monoid<>(stage.kind(), identity, operator);
    }

    final KeyedBuffers byKey(Pipeline<?, ?> keys, BinaryOperator<T> operator, boolean sort) {
        return new KeyedBuffers(Keyed.reduce(stream, stageOf(keys), stage, operator, sort));
    }

    final <U> Stage<U> stageOf(Pipeline<U, ?> other) {
        requireSameDevice(other.stream, "the other pipeline");
        return other.stage;
    }

    private void requireSameDevice(Stream other, String subject) {
        Results.requireDevice(stream, other.device(), subject);
    }
}
