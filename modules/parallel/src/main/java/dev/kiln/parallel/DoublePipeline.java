package dev.kiln.parallel;

import dev.kiln.parallel.function.DoubleToFloatFunction;
import dev.kiln.parallel.kernel.Kind;
import dev.kiln.parallel.kernel.Monoid;
import dev.kiln.parallel.stage.Stage;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Stream;
import java.lang.foreign.MemorySegment;
import java.util.OptionalDouble;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleConsumer;
import java.util.function.DoublePredicate;
import java.util.function.DoubleToIntFunction;
import java.util.function.DoubleToLongFunction;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Pipeline} of {@code double}s. */
public final class DoublePipeline extends Pipeline<Double, DoublePipeline> {
    private static final Monoid<Double> SUM = new Monoid<>(Kind.DOUBLE, 0.0, Double::sum).commutative();

    DoublePipeline(Stream stream, Stage<Double> stage) {
        super(stream, stage, DoublePipeline::new);
    }

    /** Returns the function's result for each element. */
    public DoublePipeline map(DoubleUnaryOperator function) {
        return then(stage.map(Kind.DOUBLE, function::applyAsDouble));
    }

    /** Returns the function's result for each element. */
    public IntPipeline mapToInt(DoubleToIntFunction function) {
        return new IntPipeline(stream, stage.map(Kind.INT, function::applyAsInt));
    }

    /** Returns the function's result for each element. */
    public LongPipeline mapToLong(DoubleToLongFunction function) {
        return new LongPipeline(stream, stage.map(Kind.LONG, function::applyAsLong));
    }

    /** Returns the function's result for each element. */
    public FloatPipeline mapToFloat(DoubleToFloatFunction function) {
        return new FloatPipeline(stream, stage.map(Kind.FLOAT, function::applyAsFloat));
    }

    /** Returns the function's result for each element and that of the other pipeline, which is as long, at its index. */
    public DoublePipeline zip(DoublePipeline other, DoubleBinaryOperator function) {
        return then(stage.zip(stageOf(other), function::applyAsDouble));
    }

    /** Returns the elements that pass the test. */
    public DoublePipeline filter(DoublePredicate predicate) {
        return then(stage.filter(predicate::test));
    }

    /** Returns, for each element, the combination of it and all before it. */
    public DoublePipeline scan(double identity, DoubleBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsDouble), false));
    }

    /** Returns, for each element, the combination of all before it, which for the first is the identity. */
    public DoublePipeline exclusiveScan(double identity, DoubleBinaryOperator operator) {
        return then(stage.scan(monoid(identity, operator::applyAsDouble), true));
    }

    /** Returns the combination of all elements, in their order. */
    public double reduce(double identity, DoubleBinaryOperator operator) {
        return results().reduce(monoid(identity, operator::applyAsDouble));
    }

    /** Returns the combination of all elements, in their order, if there are any. */
    public OptionalDouble reduce(DoubleBinaryOperator operator) {
        return optional(results().reduce(operator::applyAsDouble, false));
    }

    /** Queues the combination of all elements, to be written to a buffer of one element. */
    public void reduceInto(Buffer result, double identity, DoubleBinaryOperator operator) {
        results().reduceInto(monoid(identity, operator::applyAsDouble), result);
    }

    /** Returns the sum, whose bits are the same on every run. It is added up as a tree, with no compensation. */
    public double sum() {
        return results().reduce(SUM);
    }

    /** Queues {@link #sum}, to be written to a buffer of one element. */
    public void sumInto(Buffer result) {
        results().reduceInto(SUM, result);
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
    public KeyedBuffers reduceByKey(Pipeline<?, ?> keys, DoubleBinaryOperator operator) {
        return byKey(keys, operator::applyAsDouble, true);
    }

    /** Returns a key and a combination for each run of neighbours that have equal keys. It sorts nothing. */
    public KeyedBuffers reduceRuns(Pipeline<?, ?> keys, DoubleBinaryOperator operator) {
        return byKey(keys, operator::applyAsDouble, false);
    }

    /** Queues the action, to run once for each element, in any order and many at a time. */
    public void forEach(DoubleConsumer action) {
        results().forEach(action::accept);
    }

    /** Returns the elements. */
    public double[] toArray() {
        return results().toArray(double[]::new, MemorySegment::ofArray);
    }

    private static OptionalDouble optional(@Nullable Double value) {
        return value == null ? OptionalDouble.empty() : OptionalDouble.of(value);
    }
}
