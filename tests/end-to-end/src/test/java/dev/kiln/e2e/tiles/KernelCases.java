package dev.kiln.e2e.tiles;

import static dev.kiln.target.ElementType.BF16;
import static dev.kiln.target.ElementType.F16;
import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.e2e.tiles.Numbers.Order;
import dev.kiln.e2e.tiles.TileKernels.Size;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.tile.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each operation on tiles, against plain loops in double precision. */
abstract class KernelCases extends OnDevice {
    /** Between them, these give a GPU every width of swizzle, bands beyond the tile, and blocks that are no warpgroups. */
    Stream<Size> sizes() {
        return onGpu() || Boolean.getBoolean("kiln.test.allTileSizes")
                ? Stream.of(
                        new Size(16, 16, 16),
                        new Size(48, 80, 32),
                        new Size(64, 32, 48),
                        new Size(128, 64, 32),
                        new Size(192, 48, 64),
                        new Size(208, 16, 16),
                        new Size(256, 32, 16))
                : Stream.of(new Size(48, 80, 32));
    }

    private void launch(Kernel kernel, Object... arguments) {
        kernel.launch(
                Grid.blocks(1),
                Arrays.stream(arguments)
                        .map(one -> one instanceof Numbers numbers ? Matrix.of(numbers.buffer) : one)
                        .toArray());
    }

    private static DoubleStream over(int from, int to, IntToDoubleFunction term) {
        return IntStream.range(from, to).mapToDouble(term);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void mapsReducesAndBroadcasts(Size size) {
        int rows = size.rows() - 4;
        int columns = size.columns() - 5;
        var in = numbers(F16, Order.COLUMNS, 0, rows, columns);
        var bias = numbers(BF16, 1, columns);
        var out = numbers(F32, rows, columns);
        var tops = numbers(F32, rows, 1);
        var sums = numbers(F32, 1, columns);
        launch(device.withConstant(0, size).kernel(TileKernels::elementwise), in, bias, out, tops, sums);
        IntToDoubleFunction top =
                row -> over(-1, columns, k -> in.at(row, k)).max().orElseThrow();
        check(tops, 0, (row, _) -> top.applyAsDouble(row));
        check(
                sums,
                1e-3,
                (_, column) -> over(0, rows, k -> Math.pow(in.at(k, column), 2)).sum());
        check(
                out,
                2e-5,
                (row, column) -> Math.exp(in.at(row, column) - top.applyAsDouble(row))
                        - bias.at(0, column)
                        + row
                        + 1
                        - 2 * (column + 3));
    }

    @Test
    void threadsWorkBesideTiles() {
        var in = numbers(I32, 80, 32);
        var out = numbers(I32, Order.ROWS, 0, 80, 32);
        try (var total = device.upload(new int[1])) {
            launch(device.kernel(TileKernels::besideThreads), in, out, out.buffer, total);
            assertThat(total.toIntArray()).containsExactly((int) over(0, 80 * 32, i -> 3 * in.at(i / 32, i % 32))
                    .sum());
        }
        double least = over(
                        0,
                        32,
                        column -> over(0, 80, row -> in.at(row, column)).min().orElseThrow())
                .sum();
        check(out, 0, (row, column) -> row + column == 0 ? least : 3 * in.at(row, column));
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void multipliesHeldFactors(Size size) {
        var a = numbers(F16, size.rows() - 1, size.depth());
        var b = numbers(F16, size.depth() - 2, size.columns());
        var first = numbers(F32, size.rows(), size.columns());
        var second = numbers(F32, Order.COLUMNS, 0, size.columns(), size.depth());
        launch(device.withConstant(0, size).kernel(TileKernels::held), a, b, first, second);
        check(
                first,
                1e-4,
                (row, column) -> over(0, size.depth(), k -> a.at(row, k) * b.at(k, column))
                        .sum());
        check(
                second,
                1e-3,
                (row, column) -> 1
                        + b.at(column, row)
                        + over(0, size.rows(), k -> Math.signum(first.at(k, row)) * a.at(k, column))
                                .sum());
    }

    @Test
    void multipliesHeldBytesAndFloats() {
        var a = numbers(I8, 60, 32);
        var b = numbers(I8, 45, 31);
        var ints = numbers(I32, 60, 45);
        var floats = numbers(F32, 60, 45);
        launch(device.kernel(TileKernels::heldBytesAndFloats), a, b, ints, floats);
        check(
                ints,
                0,
                (row, column) ->
                        over(0, 32, k -> a.at(row, k) * b.at(column, k)).sum());
        check(floats, 0, ints::at);
    }

    @ParameterizedTest
    @MethodSource("sizes")
    void walksFollowEachOtherAndMayEndEarly(Size size) {
        Kernel kernel = device.withConstant(0, size).kernel(TileKernels::walks);
        int length = 7 * size.depth() - 5;
        for (Order order : new Order[] {Order.PADDED_ROWS, Order.ROWS}) {
            var a = numbers(BF16, order, 0, size.rows() - 3, length);
            var b = numbers(BF16, order, 0, length, size.columns() - 1);
            var product = numbers(F32, a.rows, b.columns);
            var sums = numbers(F32, a.rows, 1);
            launch(kernel, a, b, product, sums, 1, 6);
            check(
                    product,
                    1e-3,
                    (row, column) -> over(size.depth(), 6 * size.depth(), k -> a.at(row, k) * b.at(k, column))
                            .sum());
            check(sums, 1e-3, (row, _) -> over(0, length, k -> a.at(row, k)).sum());
        }
    }

    /** A negative row stands for a whole band. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedCheckEndsTheBlock(boolean beside) {
        var a = numbers(BF16, 128, 500);
        var b = numbers(BF16, 500, 64);
        var c = numbers(F32, 128, 64);
        Kernel kernel =
                beside ? device.kernel(TileKernels::failsBesideAProduct) : device.kernel(TileKernels::failsInAWalk);
        try (var table = device.upload(new int[1])) {
            for (int[] bad : new int[][] {{0, 3}, {2, 127}, {1, -5}, {7, 70}}) {
                launch(kernel, a, b, c, table, bad[0], bad[1]);
                assertThatThrownBy(device::synchronize)
                        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                        // On jvm the JIT drops the message of a failure that recurs.
                        .hasMessageMatching(
                                "(?s).*(Index 9 out of bounds for length 1 at TileKernels.java|JIT drops).*");
            }
            launch(kernel, a, numbers(BF16, 499, 64), c, table, -1, 0);
            assertThatThrownBy(device::synchronize).hasMessageContaining("strips of a walk differ in length");
            launch(kernel, a, b, c, table, -1, 0);
            check(
                    c,
                    2e-3,
                    (row, column) ->
                            over(0, 500, k -> a.at(row, k) * b.at(k, column)).sum());
        }
    }

    @Test
    void aProductLeavesItsTileAsItWas() {
        var a = numbers(BF16, 64, 448);
        var b = numbers(BF16, 448, 32);
        var both = numbers(F32, 64, 32);
        var older = numbers(F32, 64, 32);
        launch(device.kernel(TileKernels::keepsOlderSums), a, b, both, older);
        check(
                both,
                2e-3,
                (row, column) -> over(0, 448, k -> k % 96 < 64 ? a.at(row, k) * b.at(k, column) : 0)
                        .sum());
        check(
                older,
                2e-3,
                (row, column) -> over(0, 384, k -> k % 96 / 32 == 1 ? a.at(row, k) * b.at(k, column) : 0)
                        .sum());
    }

    /** Random bits reach every exponent. Those with few set make exact results, ties, zeros and infinities. */
    @Test
    void divisionAndRootsGiveTheBitsOfTheJvm() {
        int columns = onGpu() ? 1 << 17 : 64;
        var random = new Random(3);
        float[][] inputs = new float[2][64 * columns];
        for (float[] input : inputs) {
            for (int i = 0; i < input.length; i++) {
                int mask = new int[] {-1, 0xfff00000, 0x807fffff, 0x80000007, 0xff800000}[random.nextInt(5)];
                input[i] = Float.intBitsToFloat(random.nextInt() & mask);
            }
        }
        try (var x = device.upload(inputs[0]);
                var y = device.upload(inputs[1]);
                var quotients = device.allocate(F32, 64, columns);
                var roots = device.allocate(F32, 64, columns)) {
            launch(
                    device.kernel(TileKernels::dividesAndTakesRoots),
                    Matrix.of(x.reshape(64, columns)),
                    Matrix.of(y.reshape(64, columns)),
                    Matrix.of(quotients),
                    Matrix.of(roots));
            float[][] expected = new float[2][inputs[0].length];
            for (int i = 0; i < inputs[0].length; i++) {
                expected[0][i] = inputs[0][i] / inputs[1][i];
                expected[1][i] = 1 / (float) Math.sqrt(inputs[0][i]);
            }
            assertThat(Arrays.mismatch(quotients.toFloatArray(), expected[0])).isEqualTo(-1);
            assertThat(Arrays.mismatch(roots.toFloatArray(), expected[1])).isEqualTo(-1);
        }
    }

    @Test
    void approximationsKeepWithinTheirBounds() {
        var in = numbers(F32, 64, 64);
        var powers = numbers(F32, 64, 64);
        var sigmoids = numbers(F32, 64, 64);
        var gelus = numbers(F32, 64, 64);
        launch(device.kernel(TileKernels::approximates), in, powers, sigmoids, gelus);
        List.of(powers, sigmoids, gelus).forEach(Numbers::download);
        for (int i = 0; i < 64 * 64; i++) {
            float drawn = (float) in.at(i / 64, i % 64);
            double x = drawn * drawn * drawn;
            double bound = 0x1p-21 * Math.max(1, Math.abs(x));
            double gelu = x / 2 * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x * x * x)));
            requireClose(powers, 0, i / 64, i % 64, Math.exp(x), (4 + 2 * Math.abs(x)) * 0x1p-23 * Math.exp(x));
            requireClose(sigmoids, 0, i / 64, i % 64, 1 / (1 + Math.exp(-x)), bound);
            requireClose(gelus, 0, i / 64, i % 64, gelu, bound);
        }
    }

    @Test
    void multipliesAFactorThatEachStepMakes() {
        var a = numbers(BF16, 128, 512);
        var b = numbers(BF16, 512, 128);
        var c = numbers(F32, 128, 128);
        launch(device.kernel(TileKernels::dequantises), a, b, c);
        check(
                c,
                1e-3,
                (row, column) ->
                        over(0, 512, k -> a.at(row, k) / 4 * b.at(k, column)).sum());
    }

    @Test
    void aHeldFactorOutlastsAnother() {
        var x = numbers(F16, 128, 64);
        var first = numbers(F16, 64, 192);
        var second = numbers(F16, 192, 64);
        var y = numbers(F32, 128, 64);
        try (var bias = device.upload(new float[192])) {
            launch(device.kernel(TileKernels::twoLayers), x, first, bias, second, y);
        }
        double[] hidden = new double[128 * 192];
        Arrays.setAll(
                hidden,
                i -> 1
                        / (1
                                + Math.exp(-over(0, 64, k -> x.at(i / 192, k) * first.at(k, i % 192))
                                        .sum())));
        check(
                y,
                0.05,
                (row, column) -> over(0, 192, k -> hidden[row * 192 + k] * second.at(k, column))
                        .sum());
    }

    @Test
    void aMethodReferenceKeepsItsChecks() {
        try (var indices = device.upload(new int[] {1, 500});
                var table = device.upload(new int[4])) {
            launch(device.kernel(TileKernels::looksUp), Matrix.of(indices.reshape(1, 2)), table);
            assertThatThrownBy(device::synchronize)
                    .isInstanceOf(IndexOutOfBoundsException.class)
                    .hasMessageContainingAll("Index 500 out of bounds for length 4", "TileKernels.java");
        }
    }

    @Test
    void spareThreadsDoNoHarm() {
        var out = numbers(I32, 64, 64);
        try (var row = device.upload(IntStream.range(0, 64).toArray())) {
            launch(device.kernel(TileKernels::hasThreadsToSpare), Matrix.of(row.reshape(1, 64)), row, out);
            check(out, 0, (_, column) -> column + 6);
        }
    }

    @Test
    void aPreparedLaunchTakesAnotherMatrix() {
        var a = numbers(BF16, 128, 64);
        var other = numbers(BF16, 100, 64);
        var b = numbers(BF16, 64, 128);
        var c = numbers(F32, 128, 128);
        var launch = device.kernel(TileKernels::dequantises)
                .prepare(Grid.blocks(1), Matrix.of(a.buffer), Matrix.of(b.buffer), Matrix.of(c.buffer));
        launch.launch();
        launch.set(0, Matrix.of(other.buffer));
        launch.launch();
        check(
                c,
                1e-3,
                (row, column) ->
                        over(0, 64, k -> other.at(row, k) / 4 * b.at(k, column)).sum());
    }

    @Test
    void aFactorEndsWithItsStep() {
        launch(device.kernel(TileKernels::keepsAFactor), numbers(F32, 16, 32), numbers(F32, 16, 16));
        assertThatThrownBy(device::synchronize)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("earlier step", "TileKernels.java");
    }
}
