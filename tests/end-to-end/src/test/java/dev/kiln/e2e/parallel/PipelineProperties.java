package dev.kiln.e2e.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.LongView;
import dev.kiln.parallel.KeyedBuffers;
import dev.kiln.parallel.Parallel;
import dev.kiln.parallel.Pipeline;
import dev.kiln.runtime.Buffer;
import dev.kiln.target.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares each operation of each class of pipeline with the JDK's, on random elements at lengths around every boundary. */
abstract class PipelineProperties extends OnStyledDevice {
    private static final int TILE = 4096;

    private final SplittableRandom random = new SplittableRandom(17);

    List<Typed<?>> types() {
        return List.of(Typed.INTS, Typed.LONGS, Typed.FLOATS, Typed.DOUBLES);
    }

    /** Those around a wide access, a CPU's least span, a round, a subgroup's share, a tile and a single pass's spans. */
    IntStream smallLengths() {
        return IntStream.of(1, 4, 64, 4 * on.subgroupSize(), 16 * on.subgroupSize(), TILE, 2 * TILE, 4 * TILE)
                .flatMap(n -> IntStream.of(n - 1, n, n + 1));
    }

    /** Past the window that a tile looks back through, and around where a block gets a second tile. */
    IntStream largeLengths() {
        int tileEach = 32 * Math.min(device.info().multiprocessors(), onGpu() ? 256 : 2) * TILE;
        return IntStream.of((on.subgroupSize() + 1) * 4 * TILE + 1, tileEach, tileEach + 1);
    }

    /** Gives a check random elements, and a buffer of them that is often not aligned. */
    private void forEachLength(Typed<?> type, BiConsumer<long[], Buffer> check) {
        for (int length : IntStream.concat(smallLengths(), largeLengths()).toArray()) {
            int skipped = random.nextBoolean() ? 0 : random.nextInt(4);
            long[] values = new Affine(type.halfBits).random(random, skipped + length);
            Buffer buffer = own(type.upload(device, values)).slice(skipped, length);
            check.accept(Arrays.copyOfRange(values, skipped, values.length), buffer);
            closeBuffers();
        }
    }

    /** Returns a test that passes none, few, half or all of the elements, with the same code. */
    private LongPredicate someFilter() {
        int limit = new int[] {0, 1, 512, 512, 1024}[random.nextInt(5)];
        return v -> (v & 1023) < limit;
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void mapsAndZips(Typed<P> type) {
        var affine = new Affine(type.halfBits);
        LongUnaryOperator third = v -> v / 3;
        forEachLength(type, (values, buffer) -> {
            P zipped = type.zip(type.map(type.of(buffer), third), type.throughOtherTypes(type.of(buffer)), affine);
            assertSame(type.toArray(zipped), LongStream.of(values).map(v -> affine.applyAsLong(v / 3, v % 999 + 3)));
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void filters(Typed<P> type) {
        forEachLength(type, (values, buffer) -> {
            LongPredicate test = someFilter();
            long[] expected = LongStream.of(values).filter(test).toArray();
            P kept = type.filter(type.of(buffer), test);
            assertSame(type.read(own(kept.toBuffer())), LongStream.of(expected));
            assertThat(kept.count()).isEqualTo(expected.length);

            Buffer target =
                    own(device.allocate(buffer.type(), expected.length + 2).fill(7));
            Buffer count = own(device.allocate(ElementType.I64, 1).fill(-1));
            kept.into(target.slice(1, expected.length), count);
            assertThat(count.toLongArray()).containsExactly(expected.length);
            assertSame(
                    type.read(target),
                    LongStream.concat(LongStream.concat(LongStream.of(7), LongStream.of(expected)), LongStream.of(7)));
            assertThat(kept.into(target.slice(0, expected.length))).isEqualTo(expected.length);
            assertSame(type.read(target.slice(0, expected.length)), LongStream.of(expected));
            assertThat(kept.into(buffer)).isEqualTo(expected.length);
            assertSame(type.read(buffer.slice(0, expected.length)), LongStream.of(expected));
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void reduces(Typed<P> type) {
        var affine = new Affine(type.halfBits);
        forEachLength(type, (values, buffer) -> {
            LongPredicate test = someFilter();
            P kept = type.filter(type.of(buffer), test);
            Buffer again = own(device.allocate(buffer.type(), 1));
            long expected = LongStream.of(values).filter(test).reduce(affine.identity(), affine);
            assertThat(type.reduce(kept, affine.identity(), affine, again)).isEqualTo(expected);
            assertThat(type.read(again)).containsExactly(expected);
            assertThat(type.reduce(kept, affine))
                    .isEqualTo(LongStream.of(values).filter(test).reduce(affine));
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void sumsAndFindsExtremes(Typed<P> type) {
        LongUnaryOperator small = v -> v % 101 - 50;
        forEachLength(type, (values, buffer) -> {
            LongPredicate test = someFilter();
            P kept = type.filter(type.of(buffer), test);
            Buffer again = own(device.allocate(buffer.type(), 1));
            long expected = LongStream.of(values).filter(test).map(small).sum();
            assertThat(type.sum(type.map(kept, small), again)).isEqualTo(expected);
            assertThat(type.read(again)).containsExactly(expected);
            assertThat(type.extreme(kept, true))
                    .isEqualTo(LongStream.of(values).filter(test).min());
            assertThat(type.extreme(kept, false))
                    .isEqualTo(LongStream.of(values).filter(test).max());
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void scans(Typed<P> type) {
        var affine = new Affine(type.halfBits);
        forEachLength(type, (values, buffer) -> {
            long[] expected = values.clone();
            Arrays.parallelPrefix(expected, affine);
            assertSame(
                    type.toArray(type.scan(type.of(buffer), affine.identity(), affine, false)),
                    LongStream.of(expected));
            type.scan(type.of(buffer), affine.identity(), affine, true).into(buffer);
            assertSame(
                    type.read(buffer),
                    LongStream.concat(LongStream.of(affine.identity()), LongStream.of(expected))
                            .limit(values.length));
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void sorts(Typed<P> type) {
        forEachLength(type, (values, buffer) -> {
            assertSame(
                    type.toArray(type.of(buffer).sorted()),
                    LongStream.of(values).sorted());
            long[] keys = random.longs(values.length, -50, 50).toArray();
            try (KeyedBuffers sorted = type.of(buffer).sortByKey(type.of(own(type.upload(device, keys))))) {
                assertSame(type.read(sorted.keys()), LongStream.of(keys).sorted());
                assertSame(
                        type.read(sorted.values()),
                        IntStream.range(0, keys.length)
                                .mapToLong(i -> keys[i] << 32 | i)
                                .sorted()
                                .map(keyAndIndex -> values[(int) keyAndIndex]));
            }
        });
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void reducesByKey(Typed<P> type) {
        var affine = new Affine(type.halfBits);
        forEachLength(type, (values, buffer) -> {
            long[] keys = keysInRuns(values.length);
            P keyPipeline = type.of(own(type.upload(device, keys)));
            var groups = new TreeMap<Long, Long>();
            for (int i = 0; i < keys.length; i++) {
                groups.merge(keys[i], values[i], affine::applyAsLong);
            }
            try (KeyedBuffers totals = type.byKey(type.of(buffer), keyPipeline, affine, false)) {
                assertSame(type.read(totals.keys()), groups.keySet().stream().mapToLong(v -> v));
                assertSame(type.read(totals.values()), groups.values().stream().mapToLong(v -> v));
            }
            List<long[]> runs = runs(keys, values, affine);
            try (KeyedBuffers totals = type.byKey(type.of(buffer), keyPipeline, affine, true)) {
                assertSame(type.read(totals.keys()), runs.stream().mapToLong(run -> run[0]));
                assertSame(type.read(totals.values()), runs.stream().mapToLong(run -> run[1]));
            }
        });
    }

    private long[] keysInRuns(int length) {
        int typicalRun = new int[] {1, 5, 300, 3 * TILE}[random.nextInt(4)];
        long[] keys = new long[length];
        for (int i = 1; i < length; i++) {
            keys[i] = random.nextInt(typicalRun) == 0 ? random.nextInt(-20, 20) : keys[i - 1];
        }
        return keys;
    }

    private static List<long[]> runs(long[] keys, long[] values, LongBinaryOperator operator) {
        List<long[]> runs = new ArrayList<>();
        for (int i = 0; i < keys.length; i++) {
            if (i > 0 && keys[i] == keys[i - 1]) {
                runs.getLast()[1] = operator.applyAsLong(runs.getLast()[1], values[i]);
            } else {
                runs.add(new long[] {keys[i], values[i]});
            }
        }
        return runs;
    }

    @ParameterizedTest
    @MethodSource("types")
    <P extends Pipeline<?, P>> void actsOnceOnEachElement(Typed<P> type) {
        forEachLength(type, (values, buffer) -> {
            LongPredicate test = someFilter();
            Buffer totals = own(device.upload(new long[64]));
            LongView view = totals.longs();
            type.forEach(type.filter(type.of(buffer), test), v -> Gpu.atomicAdd(view, v & 63, v));
            long[] expected = new long[64];
            LongStream.of(values).filter(test).forEach(v -> expected[(int) v & 63] += v);
            assertThat(totals.toLongArray()).isEqualTo(expected);
        });
    }

    @Test
    void countsInBins() {
        forEachLength(Typed.INTS, (values, buffer) -> {
            int bins = new int[] {1, 256, 8192, 8193}[random.nextInt(4)];
            long[] expected = new long[bins];
            LongStream.of(values).filter(v -> v % 3 != 0).forEach(v -> expected[(int) v % bins]++);
            assertSame(
                    Parallel.ints(buffer)
                            .filter(v -> v % 3 != 0)
                            .map(v -> v % bins)
                            .histogram(bins),
                    LongStream.of(expected));
        });
    }

    @Test
    void runsOverRanges() {
        var affine = new Affine(31);
        LongUnaryOperator element = i -> ((i * 0x9E3779B97F4A7C15L) >>> 2) | affine.identity();
        forEachLength(Typed.LONGS, (values, _) -> {
            long start = random.nextBoolean() ? Long.MAX_VALUE - values.length : random.nextInt();
            long end = start + values.length;
            assertSame(Parallel.range(device, start, end).toArray(), LongStream.range(start, end));
            assertThat(Parallel.range(device, start, end).map(element).reduce(affine.identity(), affine))
                    .isEqualTo(LongStream.range(start, end).map(element).reduce(affine.identity(), affine));
        });
    }

    /** A scan, a sort, and a zip after a filter each end a fused part. */
    @Test
    void chainsStagesThatDoNotFuse() {
        var affine = new Affine(Typed.INTS.halfBits);
        forEachLength(Typed.INTS, (values, buffer) -> {
            LongPredicate test = someFilter();
            long[] kept = LongStream.of(values).filter(test).toArray();
            long[] scanned = LongStream.of(kept).sorted().toArray();
            Arrays.parallelPrefix(scanned, affine);
            var filtered = Typed.INTS.filter(Parallel.ints(buffer), test);
            var chain = Typed.INTS
                    .scan(filtered.sorted(), affine.identity(), affine, false)
                    .zip(filtered, (a, b) -> a ^ b);
            assertSame(
                    Typed.INTS.toArray(chain), IntStream.range(0, kept.length).mapToLong(i -> scanned[i] ^ kept[i]));
        });
    }

    private static void assertSame(long[] actual, LongStream jdk) {
        long[] expected = jdk.toArray();
        assertThat(actual.length).as("the length").isEqualTo(expected.length);
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
            fail("element %d of %d is %d, and the JDK's is %d", at, actual.length, actual[at], expected[at]);
        }
    }
}
