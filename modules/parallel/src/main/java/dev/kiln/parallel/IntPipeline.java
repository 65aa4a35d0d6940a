package dev.kiln.parallel;

import dev.kiln.parallel.function.IntToFloatFunction;
import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.parallel.stage.Results;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Pipeline} of {@code int}s. */
public final class IntPipeline extends Pipeline<Integer, IntPipeline> {
    private static final Monoid<Integer> SUM = new Monoid<>(Kind.INT, 0, Integer::sum).commutative();

    IntPipeline(Stream stream, Stage<Integer> stage) {
        super(stream, stage, IntPipeline::new);
    }

    /** Returns the function's result for each element. */
    public IntPipeline map(IntUnaryOperator function) {
        return then(stage.map(Kind.INT, function::applyAsInt));
    }

    /** Returns the function's result for each element. */
    public LongPipeline mapToLong(IntToLongFunction function) {
        return new LongPipeline(stream, stage.map(Kind.LONG, function::applyAsLong));
    }

    /** Returns the function's result for each element. */
    public FloatPipeline mapToFloat(IntToFloatFunction function) {
        return new FloatPipeline(stream, stage.map(Kind.FLOAT, function::applyAsFloat));
    }

    /** Returns the function's result for each element. */
    public DoublePipeline mapToDouble(IntToDoubleFunction function) {
        return new DoublePipeline(stream, stage.map(Kind.DOUBLE, function::applyAsDouble));
    }

    /** Returns the function's result for each element and that of the other pipeline, which is as long, at its index. */
    public IntPipeline zip(IntPipeline other, IntBinaryOperator function) {
        return then(stage.zip(stageOf(other), function::applyAsInt));
    }

    /** Returns the elements that pass the test. */
    public IntPipeline filter(IntPredicate predicate) {
        return then(stage.filter(predicate::test));
    }

    /** Returns, for each element, the combination of it and all before it. */
    public IntPipeline scan(int identity, IntBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsInt), false));
    }

    /** Returns, for each element, the combination of all before it, which for the first is the identity. */
    public IntPipeline exclusiveScan(int identity, IntBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsInt), true));
    }

    /** Returns the combination of all elements, in their order. */
    public int reduce(int identity, IntBinaryOperator operator) {
        return results().reduce(monoid(identity, operator::applyAsInt));
    }

    /** Returns the combination of all elements, in their order, if there are any. */
    public OptionalInt reduce(IntBinaryOperator operator) {
        return optional(results().reduce(operator::applyAsInt, false));
    }

    /** Queues the combination of all elements, to be written to a buffer of one element. */
    public void reduceInto(Buffer result, int identity, IntBinaryOperator operator) {
        results().reduceInto(monoid(identity, operator::applyAsInt), result);
    }

    /** Returns the sum, which wraps round as {@code +} does. */
    public int sum() {
        return results().reduce(SUM);
    }

    /** Queues {@link #sum}, to be written to a buffer of one element. */
    public void sumInto(Buffer result) {
        results().reduceInto(SUM, result);
    }

    /** Returns the least element, if there are any. */
    public OptionalInt min() {
        return optional(results().reduce(Math::min, true));
    }

    /** Returns the greatest element, if there are any. */
    public OptionalInt max() {
        return optional(results().reduce(Math::max, true));
    }

    /** Returns each key once, in ascending order, with the combination of its elements in their order. */
    public KeyedBuffers reduceByKey(Pipeline<?, ?> keys, IntBinaryOperator operator) {
        return byKey(keys, operator::applyAsInt, true);
    }

    /** Returns a key and a combination for each run of neighbours that have equal keys. It sorts nothing. */
    public KeyedBuffers reduceRuns(Pipeline<?, ?> keys, IntBinaryOperator operator) {
        return byKey(keys, operator::applyAsInt, false);
    }

    /**
     * Returns how often each of the numbers from 0 to {@code bins - 1} comes.
     *
     * @throws ArrayIndexOutOfBoundsException if an element is not among them
     */
    public long[] histogram(int bins) {
        return Results.histogram(stream, stage, bins);
    }

    /** Queues {@link #histogram}, to be written to a buffer of {@code i64} that has an element for each bin. */
    public void histogramInto(Buffer counts) {
        Results.histogramInto(stream, stage, counts);
    }

    /** Queues the action, to run once for each element, in any order and many at a time. */
    public void forEach(IntConsumer action) {
        results().forEach(action::accept);
    }

    /** Returns the elements. */
    public int[] toArray() {
        return results().toArray(int[]::new, MemorySegment::ofArray);
    }

    private static OptionalInt optional(@Nullable Integer value) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(value);
    }
}
