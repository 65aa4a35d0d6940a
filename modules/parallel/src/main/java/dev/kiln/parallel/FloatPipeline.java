package dev.kiln.parallel;

import dev.kiln.parallel.function.FloatBinaryOperator;
import dev.kiln.parallel.function.FloatConsumer;
import dev.kiln.parallel.function.FloatPredicate;
import dev.kiln.parallel.function.FloatToDoubleFunction;
import dev.kiln.parallel.function.FloatToIntFunction;
import dev.kiln.parallel.function.FloatToLongFunction;
import dev.kiln.parallel.function.FloatUnaryOperator;
import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A {@link Pipeline} of {@code float}s. */
public final class FloatPipeline extends Pipeline<Float, FloatPipeline> {
    FloatPipeline(Stream stream, Stage<Float> stage) {
        super(stream, stage, FloatPipeline::new);
    }

    /** Returns the function's result for each element. */
    public FloatPipeline map(FloatUnaryOperator function) {
        return then(stage.map(Kind.FLOAT, function::applyAsFloat));
    }

    /** Returns the function's result for each element. */
    public IntPipeline mapToInt(FloatToIntFunction function) {
        return new IntPipeline(stream, stage.map(Kind.INT, function::applyAsInt));
    }

    /** Returns the function's result for each element. */
    public LongPipeline mapToLong(FloatToLongFunction function) {
        return new LongPipeline(stream, stage.map(Kind.LONG, function::applyAsLong));
    }

    /** Returns the function's result for each element. */
    public DoublePipeline mapToDouble(FloatToDoubleFunction function) {
        return new DoublePipeline(stream, stage.map(Kind.DOUBLE, function::applyAsDouble));
    }

    /** Returns the function's result for each element and that of the other pipeline, which is as long, at its index. */
    public FloatPipeline zip(FloatPipeline other, FloatBinaryOperator function) {
        return then(stage.zip(stageOf(other), function::applyAsFloat));
    }

    /** Returns the elements that pass the test. */
    public FloatPipeline filter(FloatPredicate predicate) {
        return then(stage.filter(predicate::test));
    }

    /** Returns, for each element, the combination of it and all before it. */
    public FloatPipeline scan(float identity, FloatBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsFloat), false));
    }

    /** Returns, for each element, the combination of all before it, which for the first is the identity. */
    public FloatPipeline exclusiveScan(float identity, FloatBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsFloat), true));
    }

    /** Returns the combination of all elements, in their order. */
    public float reduce(float identity, FloatBinaryOperator operator) {
        return results().reduce(monoid(identity, operator::applyAsFloat));
    }

    /** Returns the combination of all elements, in their order, if there are any. A {@code double} holds it exactly. */
    public OptionalDouble reduce(FloatBinaryOperator operator) {
        return optional(results().reduce(operator::applyAsFloat, false));
    }

    /** Queues the combination of all elements, to be written to a buffer of one element. */
    public void reduceInto(Buffer result, float identity, FloatBinaryOperator operator) {
        results().reduceInto(monoid(identity, operator::applyAsFloat), result);
    }

    /** Returns the sum, which is worked out as a {@code double} and rounded once. Its bits are the same on every run. */
    public float sum() {
        return (float) mapToDouble(value -> value).sum();
    }

    /** Queues {@link #sum}, to be written to a buffer of one {@code f32}. */
    public void sumInto(Buffer result) {
        results().requireResult(Kind.FLOAT, result);
        try (Buffer wide = stream.device().allocate(ElementType.F64, 1)) {
            mapToDouble(value -> value).sumInto(wide);
            Parallel.doubles(wide).on(stream).mapToFloat(value -> (float) value).into(result);
        }
    }

    /** Returns the least element, if there are any. It is NaN if any is. */
    public OptionalDouble min() {
        return optional(results().reduce(Math::min, true));
    }

    /** Returns the greatest element, if there are any. It is NaN if any is. */
    public OptionalDouble max() {
        return optional(results().reduce(Math::max, true));
    }

    /** Returns each key once, in ascending order, with the combination of its elements in their order. */
    public KeyedBuffers reduceByKey(Pipeline<?, ?> keys, FloatBinaryOperator operator) {
        return byKey(keys, operator::applyAsFloat, true);
    }

    /** Returns a key and a combination for each run of neighbours that have equal keys. It sorts nothing. */
    public KeyedBuffers reduceRuns(Pipeline<?, ?> keys, FloatBinaryOperator operator) {
        return byKey(keys, operator::applyAsFloat, false);
    }

    /** Queues the action, to run once for each element, in any order and many at a time. */
    public void forEach(FloatConsumer action) {
        results().forEach(action::accept);
    }

    /** Returns the elements. */
    public float[] toArray() {
        return results().toArray(float[]::new, MemorySegment::ofArray);
    }

    private static OptionalDouble optional(@Nullable Float value) {
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
