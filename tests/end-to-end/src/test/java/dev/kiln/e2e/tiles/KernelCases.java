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
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
    @Test
    void aFailedCheckEndsTheBlock() {
        var a = numbers(BF16, 128, 500);
        var b = numbers(BF16, 500, 64);
        var c = numbers(F32, 128, 64);
        Kernel kernel = device.kernel(TileKernels::failsInAWalk);
        try (var table = device.upload(new int[1])) {
            for (int[] bad : new int[][] {{0, 3}, {2, 127}, {1, -5}, {7, 70}}) {
                launch(kernel, a, b, c, table, bad[0], bad[1]);
                assertThatThrownBy(device::synchronize)
                        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                        .hasMessageContaining("Index 9 out of bounds for length 1 at TileKernels.java");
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
    void aFactorEndsWithItsStep() {
        launch(device.kernel(TileKernels::keepsAFactor), numbers(F32, 16, 32), numbers(F32, 16, 16));
        assertThatThrownBy(device::synchronize)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("earlier step", "TileKernels.java");
    }
}
