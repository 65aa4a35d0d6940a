package dev.kiln.e2e.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kiln.parallel.DoublePipeline;
import dev.kiln.parallel.FloatPipeline;
import dev.kiln.parallel.IntPipeline;
import dev.kiln.parallel.KeyedBuffers;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What pipelines promise beside their results: failures, memory, streams, and the details of floating point. */
abstract class PipelineRules extends OnStyledDevice {
    private static final int LENGTH = 40_001;

    private final int[] values = new SplittableRandom(3).ints(LENGTH, 1, 1000).toArray();

    @Test
    void runsTheDesignsSamples() {
        Buffer x = own(device.upload(values));
        int limit = 500;
        assertThat(Parallel.ints(x)
                        .filter(v -> v > limit)
                        .mapToLong(v -> 3L * v)
                        .sum())
                .isEqualTo(IntStream.of(values)
                        .filter(v -> v > limit)
                        .mapToLong(v -> 3L * v)
                        .sum());
        assertThat(Parallel.ints(x).reduce(0, (a, b) -> b == 0 ? a : b)).isEqualTo(values[LENGTH - 1]);
        int[] peaks = values.clone();
        Arrays.parallelPrefix(peaks, Math::max);
        assertThat(Parallel.ints(x).scan(Integer.MIN_VALUE, Math::max).toArray())
                .isEqualTo(peaks);
    }

    @Test
    void aFloatingSumHasTheSameBitsOnEveryRun() {
        double[] wild = new SplittableRandom(4)
                .doubles(onGpu() ? 5_000_001 : LENGTH, 0, 30)
                .map(Math::exp)
                .toArray();
        DoublePipeline doubles = Parallel.doubles(own(device.upload(wild)));
        FloatPipeline floats = doubles.mapToFloat(v -> (float) v);
        double sum = doubles.sum();
        float narrow = floats.sum();
        double[] running = doubles.scan(0, Double::sum).toArray();
        assertThat(sum).isCloseTo(DoubleStream.of(wild).sum(), withinPercentage(1e-11));
        assertThat(narrow)
                .isEqualTo((float) DoubleStream.of(wild).map(v -> (float) v).sum());
        for (int run = 0; run < (onGpu() ? 10 : 1); run++) {
            assertThat(doubles.sum()).isEqualTo(sum);
            assertThat(floats.sum()).isEqualTo(narrow);
            assertThat(Arrays.mismatch(doubles.scan(0, Double::sum).toArray(), running))
                    .isEqualTo(-1);
        }
    }

    @Test
    void zerosAndNansAreAsInJava() {
        double negativeNan = Double.longBitsToDouble(-1);
        double[] special = {0.0, Double.NaN, -0.0, 1, negativeNan, Double.NEGATIVE_INFINITY, 0.0, -Double.MIN_VALUE};
        DoublePipeline all = Parallel.doubles(own(device.upload(special)));
        assertThat(all.sorted().toArray())
                .isEqualTo(DoubleStream.of(special).sorted().toArray());
        assertThat(all.min()).isEqualTo(DoubleStream.of(special).min());
        assertThat(all.filter(v -> v == 0).min()).hasValue(-0.0);
        try (KeyedBuffers counts =
                Parallel.range(device, special.length).map(_ -> 1).reduceByKey(all, Long::sum)) {
            assertThat(counts.keys().toDoubleArray())
                    .isEqualTo(DoubleStream.of(special).sorted().distinct().toArray());
            assertThat(counts.values().toLongArray()).containsExactly(1, 1, 1, 2, 1, 2);
        }
    }

    @Test
    void aFailedCheckIsThrownAndTheDeviceGoesOn() {
        values[LENGTH / 3] = 0;
        Buffer x = own(device.upload(values));
        Buffer target = own(device.allocate(ElementType.I32, LENGTH));
        Buffer count = own(device.allocate(ElementType.I64, 1));
        long used = device.usedMemory();
        IntPipeline failing = Parallel.ints(x).map(v -> 1000 / v);
        List<Consumer<IntPipeline>> ends = List.of(
                IntPipeline::sum,
                p -> p.scan(0, Integer::sum).toArray(),
                p -> p.filter(v -> v > 1).toBuffer(),
                p -> p.filter(v -> v > 1).into(target, count),
                p -> p.sorted().toArray());
        for (Consumer<IntPipeline> end : ends) {
            assertThatThrownBy(() -> {
                        end.accept(failing);
                        device.synchronize();
                    })
                    .isInstanceOf(ArithmeticException.class);
            device.synchronize();
        }
        assertThat(device.usedMemory()).isEqualTo(used);
        assertThatThrownBy(() -> Parallel.ints(x)
                        .scan(0, (a, b) -> Math.addExact(a, b * 100_000))
                        .toArray())
                .isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> Parallel.ints(x).histogram(999))
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessageContaining("Ask for more bins");
        // The function meets no element that the filter drops, and none past the end.
        assertThat(Parallel.ints(x).filter(v -> v != 0).map(v -> 1000 / v).sum())
                .isEqualTo(IntStream.of(values)
                        .filter(v -> v != 0)
                        .map(v -> 1000 / v)
                        .sum());
        values[LENGTH / 3] = 1;
    }

    @Test
    void runningOutOfMemoryLeavesTheInputAsItWas() {
        try (Device small = open(DeviceOptions.defaults().withMemoryLimit(LENGTH * 6L));
                Buffer x = small.upload(values)) {
            long used = small.usedMemory();
            IntPipeline ints = Parallel.ints(x);
            assertThatThrownBy(() -> ints.sorted().into(x)).isInstanceOf(OutOfDeviceMemoryException.class);
            assertThatThrownBy(() -> ints.map(v -> -v).sorted().into(x)).isInstanceOf(OutOfDeviceMemoryException.class);
            assertThatThrownBy(() -> ints.filter(v -> v > 9).into(x)).isInstanceOf(OutOfDeviceMemoryException.class);
            assertThatThrownBy(() -> ints.sortByKey(ints)).isInstanceOf(OutOfDeviceMemoryException.class);
            assertThat(x.toIntArray()).isEqualTo(values);
            assertThat(small.usedMemory()).isEqualTo(used);
            assertThat(ints.sum()).isEqualTo(IntStream.of(values).sum());
        }
    }

    @Test
    void theTargetMayOverlapTheInput() {
        Buffer x = own(device.upload(values));
        int[] kept = IntStream.of(values).filter(v -> v > 9).toArray();
        assertThat(Parallel.ints(x).filter(v -> v > 9).into(x)).isEqualTo(kept.length);
        assertThat(x.slice(0, kept.length).toIntArray()).isEqualTo(kept);

        Parallel.ints(x.copyFrom(values).slice(0, LENGTH - 1)).map(v -> -v).into(x.slice(1, LENGTH - 1));
        assertThat(x.slice(1, LENGTH - 1).toIntArray())
                .isEqualTo(IntStream.of(values).limit(LENGTH - 1).map(v -> -v).toArray());

        Parallel.ints(x.copyFrom(values)).sorted().into(x);
        assertThat(x.toIntArray()).isEqualTo(IntStream.of(values).sorted().toArray());

        Buffer wide = x.copyFrom(values).slice(0, LENGTH - 1).as(ElementType.I64);
        Parallel.ints(x.slice(0, wide.length())).mapToLong(v -> v).into(wide);
        assertThat(wide.toLongArray())
                .isEqualTo(
                        IntStream.of(values).limit(wide.length()).asLongStream().toArray());
    }

    @Test
    void workGoesOnAStreamAndStaysOnTheDevice() {
        Buffer x = own(device.upload(values));
        Buffer sum = own(device.allocate(ElementType.I32, 1));
        Buffer count = own(device.allocate(ElementType.I64, 1));
        try (Stream stream = device.newStream()) {
            IntPipeline large = Parallel.ints(x).on(stream).filter(v -> v > 9);
            large.sumInto(sum);
            large.countInto(count);
            assertThat(sum.toIntArray())
                    .containsExactly(IntStream.of(values).filter(v -> v > 9).sum());
            assertThat(count.toLongArray())
                    .containsExactly(IntStream.of(values).filter(v -> v > 9).count());

            large.map(v -> 1 / (v >>> 31)).sumInto(sum);
            device.stream().synchronize();
            assertThatThrownBy(stream::synchronize).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void theCountMayReplaceAnElementOfTheInput() {
        long[] longs = IntStream.of(values).asLongStream().toArray();
        Buffer x = own(device.upload(longs));
        Buffer kept = own(device.allocate(ElementType.I64, LENGTH));
        Parallel.longs(x).filter(v -> v % 2 == 0).into(kept, x.slice(LENGTH - 1, 1));
        assertThat(kept.slice(0, x.longs().get(LENGTH - 1)).toLongArray())
                .isEqualTo(Arrays.stream(longs).filter(v -> v % 2 == 0).toArray());
    }

    @Test
    void aGraphReplaysPipelinesOnNewElements() {
        Buffer x = own(device.upload(new int[LENGTH]));
        Buffer sorted = own(device.allocate(ElementType.I32, LENGTH));
        Buffer kept = own(device.allocate(ElementType.I32, LENGTH));
        Buffer count = own(device.allocate(ElementType.I64, 1));
        Buffer sum = own(device.allocate(ElementType.F32, 1));
        try (Stream stream = device.newStream()) {
            IntPipeline ints = Parallel.ints(x).on(stream);
            assertThatThrownBy(() -> stream.capture(ints::sum)).isInstanceOf(IllegalStateException.class);
            try (Graph graph = stream.capture(() -> {
                ints.sorted().scan(0, Integer::sum).into(sorted);
                ints.filter(v -> v % 3 == 0).into(kept, count);
                ints.mapToFloat(v -> v % 8).sumInto(sum);
            })) {
                for (int seed = 0; seed < 2; seed++) {
                    int[] fresh =
                            new SplittableRandom(seed).ints(LENGTH, 0, 1000).toArray();
                    x.copyFrom(fresh);
                    graph.launch();
                    int[] expected = IntStream.of(fresh).sorted().toArray();
                    Arrays.parallelPrefix(expected, Integer::sum);
                    assertThat(sorted.toIntArray()).isEqualTo(expected);
                    assertThat(kept.slice(0, count.longs().get(0)).toIntArray())
                            .isEqualTo(
                                    IntStream.of(fresh).filter(v -> v % 3 == 0).toArray());
                    assertThat(sum.toFloatArray()).containsExactly((float)
                            IntStream.of(fresh).map(v -> v % 8).sum());
                }
            }
        }
    }

    @Test
    void whatDoesNotFitIsRefused() {
        Buffer x = own(device.upload(values));
        Buffer three = own(device.upload(new int[] {1, 2, 3}));
        Buffer count = own(device.allocate(ElementType.I64, 1));
        IntPipeline ints = Parallel.ints(x);
        refused(() -> Parallel.floats(x), "a pipeline of f32 cannot start at");
        refused(
                () -> Parallel.ints(x.strided(0, new long[] {3}, new long[] {2})),
                "not contiguous. Use Parallel.range");
        refused(() -> Parallel.range(device, Long.MIN_VALUE, 1), "more than 2^52");
        refused(() -> Parallel.range(device, 1L << 31).toArray(), "which no array holds");
        refused(() -> ints.zip(Parallel.ints(three), Integer::sum).sum(), "have 40001 and 3 elements");
        refused(() -> ints.sortByKey(Parallel.ints(three)), "the keys and the values have 3 and 40001");
        refused(() -> ints.sumInto(three), "the result is one number");
        refused(() -> ints.sumInto(count), "the result is i32");
        refused(() -> Parallel.range(device, 1).into(count, count), "within the target");
        refused(() -> ints.histogram(-1), "-1 bins");
        int[] table = values;
        refused(
                () -> ints.map(v -> table[v]).sum(),
                "the function is a lambda of IntUnaryOperator from PipelineRules that holds, at (captured value 1), an int[]");
        refused(() -> ints.into(three), "Pass a longer buffer");
        refused(() -> ints.filter(v -> v > 9).into(three), "Pass a longer buffer");
        assertThat(three.toIntArray()).containsExactly(1, 2, 3);
        refused(
                () -> {
                    ints.filter(v -> v > 9).into(three, count);
                    device.synchronize();
                },
                "Pass a longer buffer");
        try (Device other = open(DeviceOptions.defaults())) {
            refused(() -> ints.on(other.stream()), "another Device");
            refused(() -> ints.sortByKey(Parallel.range(other, LENGTH)), "another Device");
        }
        x.close();
        assertThatThrownBy(ints::sum).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
        assertThat(Parallel.range(device, 5, -5).count()).isZero();
    }

    private static void refused(Runnable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }
}
