package dev.kiln.e2e.parallel;

import dev.kiln.parallel.DoublePipeline;
import dev.kiln.parallel.FloatPipeline;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.KeyedBuffers;
import dev.kiln.parallel.LongPipeline;
import dev.kiln.parallel.Parallel;
import dev.kiln.parallel.Pipeline;
import dev.kiln.parallel.function.FloatBinaryOperator;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import java.util.OptionalLong;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** One class of pipeline in terms of whole numbers that its type holds exactly, so that one test serves all four. */
abstract class Typed<P extends Pipeline<?, P>> {
    static final Typed<IntPipeline> INTS = new Typed<>("int", 15) {
        @Override
        Buffer upload(Device device, long[] values) {
            int[] array = new int[values.length];
            for (int i = 0; i < array.length; i++) {
                array[i] = (int) values[i];
            }
            return device.upload(array);
        }

        @Override
        IntPipeline of(Buffer buffer) {
            return Parallel.ints(buffer);
        }

        @Override
        long[] toArray(IntPipeline p) {
            int[] array = p.toArray();
            return IntStream.range(0, array.length).mapToLong(i -> array[i]).toArray();
        }

        @Override
        IntPipeline map(IntPipeline p, LongUnaryOperator function) {
            return p.map(v -> (int) function.applyAsLong(v));
        }

        @Override
        IntPipeline throughOtherTypes(IntPipeline p) {
            return p.mapToFloat(v -> v % 999)
                    .mapToDouble(v -> v + 1)
                    .mapToLong(v -> (long) v + 1)
                    .mapToInt(v -> (int) v + 1);
        }

        @Override
        IntPipeline filter(IntPipeline p, LongPredicate predicate) {
            return p.filter(predicate::test);
        }

        @Override
        IntPipeline zip(IntPipeline p, IntPipeline other, LongBinaryOperator operator) {
            return p.zip(other, (a, b) -> (int) operator.applyAsLong(a, b));
        }

        @Override
        IntPipeline scan(IntPipeline p, long identity, LongBinaryOperator operator, boolean exclusive) {
            IntBinaryOperator own = (a, b) -> (int) operator.applyAsLong(a, b);
            return exclusive ? p.exclusiveScan((int) identity, own) : p.scan((int) identity, own);
        }

        @Override
        long reduce(IntPipeline p, long identity, LongBinaryOperator operator, Buffer again) {
            IntBinaryOperator own = (a, b) -> (int) operator.applyAsLong(a, b);
            p.reduceInto(again, (int) identity, own);
            return p.reduce((int) identity, own);
        }

        @Override
        OptionalLong reduce(IntPipeline p, LongBinaryOperator operator) {
            return p.reduce((a, b) -> (int) operator.applyAsLong(a, b)).stream()
                    .asLongStream()
                    .findAny();
        }

        @Override
        long sum(IntPipeline p, Buffer again) {
            p.sumInto(again);
            return p.sum();
        }

        @Override
        OptionalLong extreme(IntPipeline p, boolean least) {
            return (least ? p.min() : p.max()).stream().asLongStream().findAny();
        }

        @Override
        KeyedBuffers byKey(IntPipeline p, Pipeline<?, ?> keys, LongBinaryOperator operator, boolean runs) {
            IntBinaryOperator own = (a, b) -> (int) operator.applyAsLong(a, b);
            return runs ? p.reduceRuns(keys, own) : p.reduceByKey(keys, own);
        }

        @Override
        void forEach(IntPipeline p, LongConsumer action) {
            p.forEach(action::accept);
        }
    };

    static final Typed<LongPipeline> LONGS = new Typed<>("long", 31) {
        @Override
        Buffer upload(Device device, long[] values) {
            return device.upload(values);
        }

        @Override
        LongPipeline of(Buffer buffer) {
            return Parallel.longs(buffer);
        }

        @Override
        long[] toArray(LongPipeline p) {
            return p.toArray();
        }

        @Override
        LongPipeline map(LongPipeline p, LongUnaryOperator function) {
            return p.map(function);
        }

        @Override
        LongPipeline throughOtherTypes(LongPipeline p) {
            return p.mapToDouble(v -> (double) (v % 999))
                    .mapToFloat(v -> (float) v + 1)
                    .mapToInt(v -> (int) v + 1)
                    .mapToLong(v -> v + 1L);
        }

        @Override
        LongPipeline filter(LongPipeline p, LongPredicate predicate) {
            return p.filter(predicate);
        }

        @Override
        LongPipeline zip(LongPipeline p, LongPipeline other, LongBinaryOperator operator) {
            return p.zip(other, operator);
        }

        @Override
        LongPipeline scan(LongPipeline p, long identity, LongBinaryOperator operator, boolean exclusive) {
            return exclusive ? p.exclusiveScan(identity, operator) : p.scan(identity, operator);
        }

        @Override
        long reduce(LongPipeline p, long identity, LongBinaryOperator operator, Buffer again) {
            p.reduceInto(again, identity, operator);
            return p.reduce(identity, operator);
        }

        @Override
        OptionalLong reduce(LongPipeline p, LongBinaryOperator operator) {
            return p.reduce(operator);
        }

        @Override
        long sum(LongPipeline p, Buffer again) {
            p.sumInto(again);
            return p.sum();
        }

        @Override
        OptionalLong extreme(LongPipeline p, boolean least) {
            return least ? p.min() : p.max();
        }

        @Override
        KeyedBuffers byKey(LongPipeline p, Pipeline<?, ?> keys, LongBinaryOperator operator, boolean runs) {
            return runs ? p.reduceRuns(keys, operator) : p.reduceByKey(keys, operator);
        }

        @Override
        void forEach(LongPipeline p, LongConsumer action) {
            p.forEach(action);
        }
    };

    static final Typed<FloatPipeline> FLOATS = new Typed<>("float", 11) {
        @Override
        Buffer upload(Device device, long[] values) {
            float[] array = new float[values.length];
            for (int i = 0; i < array.length; i++) {
                array[i] = (float) values[i];
            }
            return device.upload(array);
        }

        @Override
        FloatPipeline of(Buffer buffer) {
            return Parallel.floats(buffer);
        }

        @Override
        long[] toArray(FloatPipeline p) {
            float[] array = p.toArray();
            return IntStream.range(0, array.length)
                    .mapToLong(i -> (long) array[i])
                    .toArray();
        }

        @Override
        FloatPipeline map(FloatPipeline p, LongUnaryOperator function) {
            return p.map(v -> (float) function.applyAsLong((long) v));
        }

        @Override
        FloatPipeline throughOtherTypes(FloatPipeline p) {
            return p.mapToLong(v -> (long) v % 999).mapToFloat(v -> (float) v + 3);
        }

        @Override
        FloatPipeline filter(FloatPipeline p, LongPredicate predicate) {
            return p.filter(v -> predicate.test((long) v));
        }

        @Override
        FloatPipeline zip(FloatPipeline p, FloatPipeline other, LongBinaryOperator operator) {
            return p.zip(other, (a, b) -> (float) operator.applyAsLong((long) a, (long) b));
        }

        @Override
        FloatPipeline scan(FloatPipeline p, long identity, LongBinaryOperator operator, boolean exclusive) {
            FloatBinaryOperator own = (a, b) -> (float) operator.applyAsLong((long) a, (long) b);
            return exclusive ? p.exclusiveScan((float) identity, own) : p.scan((float) identity, own);
        }

        @Override
        long reduce(FloatPipeline p, long identity, LongBinaryOperator operator, Buffer again) {
            FloatBinaryOperator own = (a, b) -> (float) operator.applyAsLong((long) a, (long) b);
            p.reduceInto(again, (float) identity, own);
            return (long) p.reduce((float) identity, own);
        }

        @Override
        OptionalLong reduce(FloatPipeline p, LongBinaryOperator operator) {
            return p.reduce((a, b) -> (float) operator.applyAsLong((long) a, (long) b)).stream()
                    .mapToLong(v -> (long) v)
                    .findAny();
        }

        @Override
        long sum(FloatPipeline p, Buffer again) {
            p.sumInto(again);
            return (long) p.sum();
        }

        @Override
        OptionalLong extreme(FloatPipeline p, boolean least) {
            return (least ? p.min() : p.max()).stream().mapToLong(v -> (long) v).findAny();
        }

        @Override
        KeyedBuffers byKey(FloatPipeline p, Pipeline<?, ?> keys, LongBinaryOperator operator, boolean runs) {
            FloatBinaryOperator own = (a, b) -> (float) operator.applyAsLong((long) a, (long) b);
            return runs ? p.reduceRuns(keys, own) : p.reduceByKey(keys, own);
        }

        @Override
        void forEach(FloatPipeline p, LongConsumer action) {
            p.forEach(v -> action.accept((long) v));
        }
    };

    static final Typed<DoublePipeline> DOUBLES = new Typed<>("double", 26) {
        @Override
        Buffer upload(Device device, long[] values) {
            double[] array = new double[values.length];
            for (int i = 0; i < array.length; i++) {
                array[i] = (double) values[i];
            }
            return device.upload(array);
        }

        @Override
        DoublePipeline of(Buffer buffer) {
            return Parallel.doubles(buffer);
        }

        @Override
        long[] toArray(DoublePipeline p) {
            double[] array = p.toArray();
            return IntStream.range(0, array.length)
                    .mapToLong(i -> (long) array[i])
                    .toArray();
        }

        @Override
        DoublePipeline map(DoublePipeline p, LongUnaryOperator function) {
            return p.map(v -> (double) function.applyAsLong((long) v));
        }

        @Override
        DoublePipeline throughOtherTypes(DoublePipeline p) {
            return p.mapToInt(v -> (int) ((long) v % 999)).mapToDouble(v -> v + 3);
        }

        @Override
        DoublePipeline filter(DoublePipeline p, LongPredicate predicate) {
            return p.filter(v -> predicate.test((long) v));
        }

        @Override
        DoublePipeline zip(DoublePipeline p, DoublePipeline other, LongBinaryOperator operator) {
            return p.zip(other, (a, b) -> (double) operator.applyAsLong((long) a, (long) b));
        }

        @Override
        DoublePipeline scan(DoublePipeline p, long identity, LongBinaryOperator operator, boolean exclusive) {
            DoubleBinaryOperator own = (a, b) -> (double) operator.applyAsLong((long) a, (long) b);
            return exclusive ? p.exclusiveScan((double) identity, own) : p.scan((double) identity, own);
        }

        @Override
        long reduce(DoublePipeline p, long identity, LongBinaryOperator operator, Buffer again) {
            DoubleBinaryOperator own = (a, b) -> (double) operator.applyAsLong((long) a, (long) b);
            p.reduceInto(again, (double) identity, own);
            return (long) p.reduce((double) identity, own);
        }

        @Override
        OptionalLong reduce(DoublePipeline p, LongBinaryOperator operator) {
            return p.reduce((a, b) -> (double) operator.applyAsLong((long) a, (long) b)).stream()
                    .mapToLong(v -> (long) v)
                    .findAny();
        }

        @Override
        long sum(DoublePipeline p, Buffer again) {
            p.sumInto(again);
            return (long) p.sum();
        }

        @Override
        OptionalLong extreme(DoublePipeline p, boolean least) {
            return (least ? p.min() : p.max()).stream().mapToLong(v -> (long) v).findAny();
        }

        @Override
        KeyedBuffers byKey(DoublePipeline p, Pipeline<?, ?> keys, LongBinaryOperator operator, boolean runs) {
            DoubleBinaryOperator own = (a, b) -> (double) operator.applyAsLong((long) a, (long) b);
            return runs ? p.reduceRuns(keys, own) : p.reduceByKey(keys, own);
        }

        @Override
        void forEach(DoublePipeline p, LongConsumer action) {
            p.forEach(v -> action.accept((long) v));
        }
    };

    /** The type holds every number of twice this many bits. */
    final int halfBits;

    private final String name;

    private Typed(String name, int halfBits) {
        this.name = name;
        this.halfBits = halfBits;
    }

    abstract Buffer upload(Device device, long[] values);

    abstract P of(Buffer buffer);

    abstract long[] toArray(P p);

    abstract P map(P p, LongUnaryOperator function);

    /** Maps v to v % 999 + 3. The four classes together use every conversion. */
    abstract P throughOtherTypes(P p);

    abstract P filter(P p, LongPredicate predicate);

    abstract P zip(P p, P other, LongBinaryOperator operator);

    abstract P scan(P p, long identity, LongBinaryOperator operator, boolean exclusive);

    /** Also leaves the result in a buffer. */
    abstract long reduce(P p, long identity, LongBinaryOperator operator, Buffer again);

    abstract OptionalLong reduce(P p, LongBinaryOperator operator);

    /** Also leaves the result in a buffer. */
    abstract long sum(P p, Buffer again);

    abstract OptionalLong extreme(P p, boolean least);

    abstract KeyedBuffers byKey(P p, Pipeline<?, ?> keys, LongBinaryOperator operator, boolean runs);

    abstract void forEach(P p, LongConsumer action);

    long[] read(Buffer buffer) {
        return toArray(of(buffer));
    }

    @Override
    public String toString() {
        return name;
    }
}
