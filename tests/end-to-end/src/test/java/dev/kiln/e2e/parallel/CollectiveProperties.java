package dev.kiln.e2e.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.Gpu;
import dev.kiln.parallel.Block;
import dev.kiln.parallel.Subgroup;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the collectives with a loop on the JVM, in blocks of many shapes from which random threads are missing. */
abstract class CollectiveProperties extends OnStyledDevice {
    private static final int RESULTS = 5;
    private static final int BLOCKS = 2;
    private static final int[][] SHAPES = {
        {1, 1, 1},
        {5, 1, 1},
        {31, 1, 1},
        {32, 1, 1},
        {33, 1, 1},
        {64, 1, 1},
        {65, 1, 1},
        {7, 5, 3},
        {16, 16, 1},
        {1024, 1, 1}
    };

    private final SplittableRandom random = new SplittableRandom(5);

    record Part(short low, boolean odd) {}

    record Nested(double high, Part part) {
        static Nested of(long bits) {
            return new Nested((double) (bits >> 16), new Part((short) (bits >> 1 & 0x7fff), (bits & 1) != 0));
        }

        long bits() {
            return (long) high << 16 | (long) part.low << 1 | (part.odd ? 1 : 0);
        }
    }

    /** A class of value that holds what {@link Affine} composes. */
    record Form<T>(String name, Affine affine, LongFunction<T> from, ToLongFunction<T> to)
            implements BinaryOperator<T> {
        @Override
        public T apply(T first, T second) {
            return from.apply(affine.applyAsLong(to.applyAsLong(first), to.applyAsLong(second)));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Form<?>> forms() {
        return List.of(
                new Form<Byte>("byte", new Affine(3), v -> (byte) v, v -> v),
                new Form<Integer>("int", new Affine(15), v -> (int) v, v -> v),
                new Form<Long>("long", new Affine(31), v -> v, v -> v),
                new Form<Float>("float", new Affine(11), v -> (float) v, v -> (long) (float) v),
                new Form<Double>("double", new Affine(26), v -> (double) v, v -> (long) (double) v),
                new Form<Nested>("record", new Affine(31), Nested::of, Nested::bits));
    }

    private static int thread() {
        return (Gpu.threadIdZ() * Gpu.blockDimY() + Gpu.threadIdY()) * Gpu.blockDimX() + Gpu.threadIdX();
    }

    private static int place() {
        return Gpu.blockIdX() * Gpu.blockDimX() * Gpu.blockDimY() * Gpu.blockDimZ() + thread();
    }

    /** Threads with the paths 1 and 2 make the same calls on different sides of a branch. Those with 0 make none. */
    static <T> void inSubgroup(Form<T> form, int[] paths, int[] sources, long[] values, long[] out) {
        int at = place();
        if (paths[at] == 1) {
            collectSubgroup(form, at, sources[at], values, out);
        } else if (paths[at] == 2) {
            collectSubgroup(form, at, sources[at], values, out);
            paths[at] = 2;
        }
    }

    private static <T> void collectSubgroup(Form<T> form, int at, int source, long[] values, long[] out) {
        T value = form.from.apply(values[at]);
        T identity = form.from.apply(form.affine.identity());
        out[RESULTS * at] = form.to.applyAsLong(Subgroup.reduce(value, form));
        out[RESULTS * at + 1] = form.to.applyAsLong(Subgroup.scan(value, form));
        out[RESULTS * at + 2] = form.to.applyAsLong(Subgroup.exclusiveScan(value, identity, form));
        out[RESULTS * at + 3] = form.to.applyAsLong(Subgroup.broadcast(value));
        out[RESULTS * at + 4] = form.to.applyAsLong(Subgroup.broadcast(value, source));
    }

    /** Threads with the path 0 return. The loop shows that a call leaves nothing behind for the next. */
    static <T> void inBlock(Form<T> form, int[] paths, int[] sources, long[] values, long[] out) {
        int at = place();
        T identity = form.from.apply(form.affine.identity());
        for (int round = 0; round < 2; round++) {
            if (round == 1 && paths[at] == 0) {
                return;
            }
            T value = form.from.apply(values[at]);
            long total = form.to.applyAsLong(Block.reduce(value, form));
            if (round == 1) {
                out[RESULTS * at] = total;
                out[RESULTS * at + 1] = form.to.applyAsLong(Block.scan(value, form));
                out[RESULTS * at + 2] = form.to.applyAsLong(Block.exclusiveScan(value, identity, form));
                out[RESULTS * at + 3] = form.to.applyAsLong(Block.broadcast(value));
                out[RESULTS * at + 4] = form.to.applyAsLong(Block.broadcast(value, sources[at]));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    <T> void acrossASubgroup(Form<T> form) {
        check(
                form,
                device.<Form<T>, int[], int[], long[], long[]>kernel(CollectiveProperties::inSubgroup),
                on.subgroupSize(),
                2);
    }

    @ParameterizedTest
    @MethodSource("forms")
    <T> void acrossABlock(Form<T> form) {
        check(form, device.<Form<T>, int[], int[], long[], long[]>kernel(CollectiveProperties::inBlock), 1024, 1);
    }

    private void check(Form<?> form, Kernel kernel, int groupSize, int pathCount) {
        for (int[] shape : SHAPES) {
            int threads = shape[0] * shape[1] * shape[2];
            for (double missing : new double[] {0, 0.3, 0.97}) {
                int[] paths = IntStream.range(0, BLOCKS * threads)
                        .map(_ -> missing == 0 ? 1 : random.nextDouble() < missing ? 0 : 1 + random.nextInt(pathCount))
                        .toArray();
                int[] sources = new int[paths.length];
                long[] values = form.affine.random(random, paths.length);
                long[] expected = new long[RESULTS * paths.length];
                for (int block = 0; block < BLOCKS; block++) {
                    for (int first = block * threads; first < (block + 1) * threads; first += groupSize) {
                        int end = Math.min(first + groupSize, (block + 1) * threads);
                        for (int path = 1; path <= pathCount; path++) {
                            int own = path;
                            int[] group = IntStream.range(first, end)
                                    .filter(i -> paths[i] == own)
                                    .toArray();
                            expect(form.affine, group, first, values, sources, expected);
                        }
                    }
                }
                Buffer out = own(device.upload(new long[expected.length]));
                kernel.launch(
                        Grid.blocks(BLOCKS).withBlock(shape[0], shape[1], shape[2]),
                        form,
                        own(device.upload(paths)),
                        own(device.upload(sources)),
                        own(device.upload(values)),
                        out);
                assertThat(out.toLongArray())
                        .as("%d threads, of which %.2f missing", threads, missing)
                        .isEqualTo(expected);
            }
        }
    }

    /** Picks the member to broadcast from, and fills in the members' results. */
    private void expect(Affine affine, int[] group, int first, long[] values, int[] sources, long[] expected) {
        long total = IntStream.of(group).mapToLong(i -> values[i]).reduce(affine.identity(), affine);
        int source = group.length == 0 ? 0 : group[random.nextInt(group.length)];
        long before = affine.identity();
        for (int i : group) {
            long after = affine.applyAsLong(before, values[i]);
            long[] results = {total, after, before, values[group[0]], values[source]};
            System.arraycopy(results, 0, expected, RESULTS * i, RESULTS);
            sources[i] = source - first;
            before = after;
        }
    }

    record Best(float value, int index) {}

    @Test
    void takesPlainMethodReferencesAndRecords() {
        Buffer out = own(device.upload(new int[3]));
        device.kernel((float[] x, int[] results) -> {
                    int t = Gpu.threadIdX();
                    if (t >= x.length) {
                        return;
                    }
                    // Adding anything twice would overflow.
                    int sum = Block.reduce(Integer.MAX_VALUE / 4, Math::addExact);
                    float most = Block.reduce(x[t], Math::max);
                    Best least = Block.reduce(new Best(x[t], t), (a, b) -> b.value < a.value ? b : a);
                    if (t == 0) {
                        results[0] = sum;
                        results[1] = (int) most;
                        results[2] = least.index;
                    }
                })
                .launch(Grid.blocks(1).withBlock(128), own(device.upload(new float[] {3, -1, 9, -1})), out);
        assertThat(out.toIntArray()).containsExactly(Integer.MAX_VALUE / 4 * 4, 9, 1);
    }

    @Test
    void aBroadcastFromAMissingThreadThrows() {
        assertFails(v -> Block.broadcast(v, 8), IllegalArgumentException.class, "is not in the block");
        assertFails(v -> Subgroup.broadcast(v, 8), IllegalArgumentException.class, "does not reach this call");
    }

    @Test
    void aBlockThatNamesSeveralSourcesThrows() {
        assertFails(v -> Block.broadcast(v, v / 2), IllegalArgumentException.class, "is not the same for all");
    }

    @Test
    void aNullValueThrows() {
        assertFails(
                v -> Subgroup.reduce(v == 0 ? new Best(1, v) : null, (a, _) -> a).index,
                NullPointerException.class,
                "a collective cannot take null");
    }

    private static void ofEachThread(IntUnaryOperator function, int[] out) {
        out[Gpu.threadIdX()] = function.applyAsInt(Gpu.threadIdX());
    }

    private void assertFails(IntUnaryOperator function, Class<? extends Throwable> type, String message) {
        Buffer out = own(device.upload(new int[8]));
        device.kernel(CollectiveProperties::ofEachThread).launch(Grid.blocks(1).withBlock(8), function, out);
        assertThatThrownBy(device::synchronize)
                .isInstanceOf(type)
                .hasMessageContainingAll(message, "at CollectiveProperties.java:");
    }
}
