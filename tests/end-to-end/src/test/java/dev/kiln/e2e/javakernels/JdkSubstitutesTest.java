package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

/** Sorting, lists and literals, for which a kernel has code of Kiln's own. */
class JdkSubstitutesTest extends OnDevice {
    private static final double[] ODD = {0.0, -0.0, Double.NaN, -1, 2.5, Double.NEGATIVE_INFINITY, -3, 1};
    private static final List<LongUnaryOperator> STEPS = List.of(x -> x + 1, Math::abs, x -> -x * x);
    private static final List<Integer> PRIMES = List.of(2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31);

    @Test
    void shortAndLongArraysSortAsTheJdksDo() {
        assertSameAsJvm((a, b, out, at) -> {
            float[] few = new float[9];
            double[] many = new double[40];
            byte[] bytes = new byte[6];
            for (int i = 0; i < many.length; i++) {
                many[i] = ODD[OutlivingObjectsTest.digit(a + i, 1)];
                few[i % 9] = (float) ODD[OutlivingObjectsTest.digit(b, i % 20)];
                bytes[i % 6] = (byte) (a * i - b);
            }
            Arrays.sort(few);
            Arrays.sort(many, (int) b % 20, 39);
            Arrays.sort(bytes);
            for (int i = 0; i < many.length; i++) {
                out[at + i] = bits(many[i]) + 3 * bits(few[i % 9]) + bytes[i % 6];
            }
        });
    }

    @Test
    void constantListsAndLiteralsAreRead() {
        assertSameAsJvm((a, b, out, at) -> {
            for (LongUnaryOperator step : STEPS) {
                out[at] = step.applyAsLong(out[at] - a);
            }
            out[at + 1] = PRIMES.get((int) b % PRIMES.size());
            out[at + 5] = (long) PRIMES.getFirst() + PRIMES.getLast() + (PRIMES.contains((int) a) ? 100 : 0);
            out[at + 2] = "ACGT".indexOf((int) ('A' + a));
            out[at + 3] = "a\uD83D\uDE00".indexOf((int) (0x1F600 + a));
            out[at + 4] = "abc".toCharArray()[(int) b % 3];
        });
    }

    @Test
    void aCauseDoesNotHideTheMessage() {
        var kernel = device.kernel((int[] _) -> {
            throw new IllegalStateException("outer", new ArithmeticException("inner"));
        });
        assertThatThrownBy(() -> runBlock(kernel, 1, 5)).hasMessageStartingWith("outer at");
    }

    private static final int[] WIDTHS = {4, 8, 2};

    @Test
    void aConstantTableSizesEachLayer() {
        assertSameAsJvm((a, b, out, at) -> {
            long[] layer = {a};
            for (int width : WIDTHS) {
                long[] next = new long[width];
                next[(int) b % width] = layer[0] + layer.length;
                layer = next;
            }
            out[at] = layer[0] - layer[1];
        });
    }

    static void check(boolean holds, String message) {
        if (!holds) {
            throw new IllegalStateException(message);
        }
    }

    @Test
    void aHelperThrowsAMessageThatItsCallerPutTogether() {
        var kernel = device.kernel((int[] data) -> check(data[0] < 5, "too big: " + data[0]));
        runBlock(kernel, 1, 4);
        assertThatThrownBy(() -> runBlock(kernel, 1, 5))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageStartingWith(compiles() ? "too big: ? at" : "too big: 5 at");
    }
}
