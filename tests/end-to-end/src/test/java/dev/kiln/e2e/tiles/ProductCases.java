package dev.kiln.e2e.tiles;

import static dev.kiln.target.ElementType.BF16;
import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;

import dev.kiln.e2e.tiles.Numbers.Order;
import dev.kiln.gpu.FloatView;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Graph;
import dev.kiln.target.ElementType;
import dev.kiln.tile.Matrices;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@link Matrices} against products in double precision, within the bound that the manual states. */
abstract class ProductCases extends OnDevice {
    private interface Finish {
        double apply(int row, int column, double sum);
    }

    /** Each is a kernel: the types of the factors and the result, and the orders of the three. */
    Stream<String> forms() {
        List<String> forms = new ArrayList<>(List.of(
                "bf16 bf16 ROWS ROWS ROWS",
                "f16 f32 PADDED_COLUMNS PADDED_COLUMNS PADDED_ROWS",
                "f32 f32 ROWS PADDED_COLUMNS COLUMNS",
                "i8 i32 PADDED_ROWS PADDED_ROWS ROWS",
                "i8 f32 PADDED_ROWS PADDED_COLUMNS ROWS",
                "bf16 f16 SCATTERED PADDED_ROWS SCATTERED"));
        for (String types : onGpu() ? List.of("bf16 bf16", "f16 f16", "f32 f32", "i8 i32") : List.<String>of()) {
            for (String a : List.of("ROWS", "COLUMNS")) {
                for (String b : List.of("ROWS", "COLUMNS")) {
                    forms.add(types + " PADDED_" + a + " PADDED_" + b + " PADDED_ROWS");
                }
            }
        }
        return forms.stream();
    }

    /** On a GPU the larger ones get larger tiles, go round the ring of slots, are repacked, and give a block several tiles. */
    List<int[]> sizes() {
        List<int[]> sizes =
                new ArrayList<>(List.of(new int[] {2, 3, 5}, new int[] {3, 2, 0}, new int[] {167, 70, 103}));
        if (onGpu()) {
            sizes.addAll(
                    List.of(new int[] {1, 1, 1}, new int[] {1300, 1203, 333}, new int[] {1700, 2040, 1000}, new int[] {
                        4200, 2100, 20
                    }));
        }
        return sizes;
    }

    @ParameterizedTest
    @MethodSource("forms")
    void products(String form) {
        String[] words = form.split(" ", -1);
        ElementType factors = ElementType.parse(words[0]);
        for (int[] size : sizes()) {
            var a = numbers(factors, Order.valueOf(words[2]), 0, size[0], size[2]);
            var b = numbers(factors, Order.valueOf(words[3]), 0, size[2], size[1]);
            var c = numbers(ElementType.parse(words[1]), Order.valueOf(words[4]), 0, size[0], size[1]);
            Matrices.multiply(a.buffer, b.buffer, c.buffer);
            checkProduct(a, b, c, (row, column, sum) -> sum);
        }
    }

    @Test
    void batchesWithAFactorThatServesAll() {
        for (int[] planes : new int[][] {{3, 3}, {3, 0}, {1, 3}}) {
            var a = numbers(BF16, Order.PADDED_ROWS, planes[0], 35, 70);
            var b = numbers(BF16, Order.PADDED_ROWS, planes[1], 70, 20);
            var c = numbers(BF16, Order.ROWS, 3, 35, 20);
            Matrices.multiply(a.buffer, b.buffer, c.buffer);
            checkProduct(a, b, c, (row, column, sum) -> sum);
        }
    }

    /** The bias has no element for a column beyond the edge. The result's order makes the library swap the factors. */
    @Test
    void theFunctionSeesEachResultAndItsPlace() {
        var a = numbers(BF16, 37, 40);
        var b = numbers(BF16, 40, 21);
        var c = numbers(F32, Order.COLUMNS, 0, 37, 21);
        var added = numbers(F32, Order.ROWS, 0, 1, 21);
        FloatView bias = added.buffer.floats();
        Matrices.multiply(a.buffer, b.buffer, c.buffer, (row, column, sum) -> Math.max(sum + bias.get(column), -row));
        checkProduct(a, b, c, (row, column, sum) -> Math.max(sum + added.at(0, column), -row));
    }

    @Test
    void integersAreScaledBackToBytes() {
        var a = numbers(I8, 33, 100);
        var b = numbers(I8, 100, 70);
        var c = numbers(I8, 33, 70);
        Matrices.multiplyInts(a.buffer, b.buffer, c.buffer, (row, column, sum) -> (sum >> 9) + row - column);
        checkProduct(a, b, c, (row, column, sum) -> (byte) (((int) sum >> 9) + row - column));
    }

    @Test
    void aGraphReplaysAProductOfATransposedBuffer() {
        var a = numbers(I8, 20, 48);
        var b = numbers(I8, Order.PADDED_COLUMNS, 0, 48, 24);
        var c = numbers(I32, Order.COLUMNS, 0, 20, 24);
        Buffer flipped = c.buffer.transposed();
        try (Graph graph = device.stream()
                .capture(() -> Matrices.multiply(b.buffer.transposed(), a.buffer.transposed(), flipped))) {
            graph.launch();
            checkProduct(a, b, c, (row, column, sum) -> sum);
        }
    }

    /** Of a large product it checks the edges and every so many elements. */
    private static void checkProduct(Numbers a, Numbers b, Numbers c, Finish finish) {
        c.download();
        int every = c.rows * c.columns > 100_000 ? 97 : 1;
        for (int i = 0; i < c.planes * c.rows * c.columns; i++) {
            int plane = i / (c.rows * c.columns);
            int row = i / c.columns % c.rows;
            int column = i % c.columns;
            if (i % every == 0 || row == c.rows - 1 || column == c.columns - 1) {
                double sum = 0;
                double size = 0;
                for (int k = 0; k < a.columns; k++) {
                    double term = a.at(plane, row, k) * b.at(plane, k, column);
                    sum += term;
                    size += Math.abs(term);
                }
                double bound = a.buffer.type().isFloat() ? (a.columns + 1) * 0x1p-23 * size : 0;
                requireClose(c, plane, row, column, finish.apply(row, column, sum), bound);
            }
        }
    }
}
