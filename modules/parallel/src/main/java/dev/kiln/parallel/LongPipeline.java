package dev.kiln.parallel;

import dev.kiln.parallel.function.LongToFloatFunction;
import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongToIntFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Pipeline} of {@code long}s. */
public final class LongPipeline extends Pipeline<Long, LongPipeline> {
    private static final Monoid<Long> SUM = new Monoid<>(Kind.LONG, 0L, Long::sum).commutative();

    LongPipeline(Stream stream, Stage<Long> stage) {
        super(stream, stage, LongPipeline::new);
    }

    /** Returns the function's result for each element. */
    public LongPipeline map(LongUnaryOperator function) {
        return then(stage.map(Kind.LONG, function::applyAsLong));
    }

    /** Returns the function's result for each element. */
    public IntPipeline mapToInt(LongToIntFunction function) {
        return new IntPipeline(stream, stage.map(Kind.INT, function::applyAsInt));
    }

    /** Returns the function's result for each element. */
    public FloatPipeline mapToFloat(LongToFloatFunction function) {
        return new FloatPipeline(stream, stage.map(Kind.FLOAT, function::applyAsFloat));
    }

    /** Returns the function's result for each element. */
    public DoublePipeline mapToDouble(LongToDoubleFunction function) {
        return new DoublePipeline(stream, stage.map(Kind.DOUBLE, function::applyAsDouble));
    }

    /** Returns the function's result for each element and that of the other pipeline, which is as long, at its index. */
    public LongPipeline zip(LongPipeline other, LongBinaryOperator function) {
        return then(stage.zip(stageOf(other), function::applyAsLong));
    }

    /** Returns the elements that pass the test. */
    public LongPipeline filter(LongPredicate predicate) {
        return then(stage.filter(predicate::test));
    }

    /** Returns, for each element, the combination of it and all before it. */
    public LongPipeline scan(long identity, LongBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsLong), false));
    }

    /** Returns, for each element, the combination of all before it, which for the first is the identity. */
    public LongPipeline exclusiveScan(long identity, LongBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsLong), true));
    }

    /** Returns the combination of all elements, in their order. */
    public long reduce(long identity, LongBinaryOperator operator) {
        return results().reduce(monoid(identity, operator::applyAsLong));
    }

    /** Returns the combination of all elements, in their order, if there are any. */
    public OptionalLong reduce(LongBinaryOperator operator) {
        return optional(results().reduce(operator::applyAsLong, false));
    }

    /** Queues the combination of all elements, to be written to a buffer of one element. */
    public void reduceInto(Buffer result, long identity, LongBinaryOperator operator) {
        results().reduceInto(monoid(identity, operator::applyAsLong), result);
    }

    /** Returns the sum, which wraps round as {@code +} does. */
    public long sum() {
        return results().reduce(SUM);
    }

    /** Queues {@link #sum}, to be written to a buffer of one element. */
    public void sumInto(Buffer result) {
        results().reduceInto(SUM, result);
    }

    /** Returns the least element, if there are any. */
    public OptionalLong min() {
        return optional(results().reduce(Math::min, true));
    }

    /** Returns the greatest element, if there are any. */
    public OptionalLong max() {
        return optional(results().reduce(Math::max, true));
    }

    /** Returns each key once, in ascending order, with the combination of its elements in their order. */
    public KeyedBuffers reduceByKey(Pipeline<?, ?> keys, LongBinaryOperator operator) {
        return byKey(keys, operator::applyAsLong, true);
    }

    /** Returns a key and a combination for each run of neighbours that have equal keys. It sorts nothing. */
    public KeyedBuffers reduceRuns(Pipeline<?, ?> keys, LongBinaryOperator operator) {
        return byKey(keys, operator::applyAsLong, false);
    }

    /** Queues the action, to run once for each element, in any order and many at a time. */
    public void forEach(LongConsumer action) {
        results().forEach(action::accept);
    }

    /** Returns the elements. */
    public long[] toArray() {
        return results().toArray(long[]::new, MemorySegment::ofArray);
    }

    private static OptionalLong optional(@Nullable Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }
}
