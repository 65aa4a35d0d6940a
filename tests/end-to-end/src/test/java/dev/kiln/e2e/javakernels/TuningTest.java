package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.LongView;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is there for speed gives the JVM's results and failures, wherever a slice begins and ends. */
class TuningTest extends SlicesOnDevice {
    private Kernel kernel(String name) {
        return tuned(OtherTargetsTest.method(TuningTest.class, name));
    }

    static void adjacent(int[] x, int[] y, int n) {
        int i = 4 * n;
        int a = x[i];
        int b = x[i + 1];
        int c = x[i + 2];
        int d = x[i + 3];
        y[i + 1] = a;
        y[i] = b;
        y[i + 2] = d;
        y[i + 3] = c;
    }

    static void stencil(int[] x, int[] y, int n) {
        y[n] = x[n + 1] - x[n - 2];
        y[n + 2] = x[n] + x[x[n - 1] & 15] + x[n + 3];
        y[n - 1] = y[n] + x[n + 2];
    }

    @Test
    void mergedChecksFailWhereTheJvmDoesAfterTheSameStores() {
        assertSameAsJvm(kernel("adjacent"), TuningTest::adjacent, 0, 3, -1, 1 << 29);
        assertSameAsJvm(kernel("stencil"), TuningTest::stencil, 1, 2, 9, Integer.MAX_VALUE - 1, Integer.MIN_VALUE);
    }

    static void shifted(int[] x, int[] y, int n) {
        for (int i = 4 * n; i < 4 * n + 4; i++) {
            y[i] = x[i];
        }
    }

    @Test
    void accessesAreNotJoinedPastOnesThatMayOverlap() {
        var data = own(device.upload(new int[] {7, 1, 2, 3, 4}));
        kernel("shifted").launch(ONE, data, data.slice(1, 4), 0);
        assertThat(data.toIntArray()).containsOnly(7);
    }

    static void strided(int[] x, int[] y, int n) {
        int sum = 0;
        for (int i = 1; i < n; i += 2) {
            Gpu.unroll(4);
            sum = 31 * sum + x[i];
            y[i / 2] = sum;
        }
        y[9] = sum;
    }

    @Test
    void aLoopThatIsUnrolledInPartEndsAfterAnyRound() {
        assertSameAsJvm(kernel("strided"), TuningTest::strided, 0, 2, 4, 6, 8, 10, 23);
    }

    static void wide(int[] x, int[] y, int n) {
        byte[] bytes = new byte[20];
        double[] doubles = new double[2];
        short[] shorts = new short[8];
        Gpu.copy128(x, n, bytes, 3);
        Gpu.copy128(bytes, 0, shorts, 0);
        shorts[1] += bytes[18];
        Gpu.copy128(shorts, 0, doubles, 0);
        Gpu.copy128(doubles, 0, y, n + 4);
        Gpu.copy128(y, n + 3, y, n + 5);
    }

    @Test
    void aWideCopyTakesAnyTypesAlignmentAndOverlap() {
        assertSameAsJvm(kernel("wide"), TuningTest::wide, 0, 1, 4, -1, Integer.MAX_VALUE - 1);
        int[] y = new int[9];
        wide(new int[] {0x04030201, 0x08070605, 0, 0}, y, 0);
        assertThat(y).containsExactly(0, 0, 0, 0, 0x01000000, 0, 0x01000000, 0x05040302, 0x080706);
    }

    static void throughShared(LongView from, long at, int[] to) {
        char[] shared = Gpu.sharedChars(24);
        Gpu.copy128(from, at, shared, 8);
        Gpu.copy128(shared, 8, shared, at);
        Gpu.copy128(shared, at, to, 0);
    }

    @Test
    void aWideCopyTakesViewsAndSharedArrays() {
        long[] longs = {1, 2L << 32 | 3, 4L << 32 | 5};
        var from = own(device.upload(longs));
        var to = own(device.upload(new int[4]));
        Kernel kernel = kernel("throughShared");
        kernel.launch(ONE, from, 1L, to);
        int[] onJvm = new int[4];
        Gpu.copy128(LongView.of(MemorySegment.ofArray(longs)), 1, onJvm, 0);
        assertThat(to.toIntArray()).containsExactly(3, 2, 5, 4).isEqualTo(onJvm);
        kernel.launch(ONE, from, 1L << 32, to);
        assertThatThrownBy(device::synchronize).hasMessageStartingWith("Index 4294967296 out of bounds for length 3");
    }

    static void narrow(Half[] from, BFloat16[] to) {
        short[] bits = new short[8];
        Gpu.copy128(from, 1, bits, 0);
        bits[3]++;
        Gpu.copy128(bits, 0, to, 0);
    }

    @Test
    void sixteenBitFloatsAreCopiedAsTheirBits() {
        var halves = new Half[9];
        Arrays.setAll(halves, i -> Half.of(i - 2.5f));
        var expected = new BFloat16[8];
        narrow(halves, expected);
        var to = own(device.allocate(BFloat16.class, 8));
        device.kernel(TuningTest::narrow).launch(ONE, own(device.upload(halves)), to);
        assertThat(to.toArray(BFloat16.class)).isEqualTo(expected);
        assertThat(expected[0].bits()).isEqualTo(halves[1].bits());
    }

    static void dots(int[] x, int[] y, int n) {
        int p = x[n];
        int q = x[n + 1];
        y[0] = Gpu.dot4(p, q, Integer.MAX_VALUE);
        y[1] += (byte) p * (byte) q
                + (byte) (p >> 8) * (byte) (q >> 8)
                + (byte) (p >> 16) * (byte) (q >> 16)
                + (p >> 24) * (q >> 24);
        byte[] left = new byte[16];
        byte[] right = new byte[16];
        Gpu.copy128(x, 4, left, 0);
        Gpu.copy128(x, 8, right, 0);
        int sum = 0;
        for (int i = 0; i < 14; i++) {
            sum += left[i] * right[i];
        }
        y[2] = sum;
        // Neither is a dot product of signed bytes.
        int r = x[3];
        y[3] = (byte) p * (byte) r
                + (byte) (p >> 8) * (byte) (r >> 8)
                + (byte) (p >> 16) * (byte) (r >> 16)
                + (p >> 24) * (r >>> 24);
        y[4] = (byte) q * (byte) (r >> 8)
                + (byte) (q >> 8) * (byte) r
                + (byte) (q >> 16) * (byte) (r >> 16)
                + (q >> 24) * (r >> 24);
    }

    @Test
    void dotProductsOfBytes() {
        assertSameAsJvm(kernel("dots"), TuningTest::dots, 0, 5);
        assertThat(Gpu.dot4(0x80FF0102, 0x807F03FC, 10)).isEqualTo(10 + 128 * 128 - 127 + 3 - 8);
    }

    /** Too large for LLVM to inline at two calls by itself. */
    private static void churn(int[][] rows, int[] x, int n) {
        for (int i = 0; i < 4; i++) {
            for (int j = 0; j <= i; j++) {
                rows[i][j] +=
                        (int) Gpu.randomLong(rows[j][i], x[n + j]) + (int) (1000 * Gpu.tanh(Gpu.sin(i + x[n] % 7)));
            }
        }
    }

    static void triangles(int[] x, int[] y, int n) {
        int[][] rows = new int[4][4];
        churn(rows, x, n);
        churn(rows, y, n + 1);
        for (int i = 0; i < 16; i++) {
            y[i] = rows[i / 4][i % 4];
        }
    }

    private static int[][] product(int[][] a, int[][] b) {
        int[][] c = new int[3][3];
        for (int i = 0; i < 27; i++) {
            c[i / 9][i % 3] += a[i / 9][i / 3 % 3] * b[i / 3 % 3][i % 3];
        }
        return c;
    }

    static void carried(int[] x, int[] y, int n) {
        int[][] matrix = new int[3][3];
        for (int i = 0; i < 9; i++) {
            matrix[i / 3][i % 3] = x[i];
        }
        int[][] power = matrix;
        int[] old = {1, 2, 3, 4};
        int[] next = new int[4];
        for (int round = 0; round < n; round++) {
            power = product(power, matrix);
            System.arraycopy(old, 0, next, 1, 3);
            next[0] = old[3] + power[1][2];
            int[] spare = old;
            old = next;
            next = x[round] > 0 ? spare : next;
        }
        power[0][0]++;
        for (int i = 0; i < 9; i++) {
            y[i] = power[i / 3][i % 3] + 3 * matrix[i / 3][i % 3] + old[i % 4] - next[i / 3];
        }
    }

    @Test
    void arraysInRegistersKeepTheirValues() {
        assertSameAsJvm(kernel("carried"), TuningTest::carried, 0, 1, 2, 3, 12);
        assertSameAsJvm(kernel("triangles"), TuningTest::triangles, 2);
    }

    @BlockSize({8, 4})
    static void transpose(int[] data) {
        int[] tile = Gpu.sharedInts(Gpu.blockDimX() * Gpu.blockDimY());
        int x = Gpu.threadIdX();
        int y = Gpu.threadIdY();
        tile[x * 4 + y] = data[y * 8 + x];
        Gpu.barrier();
        data[y * 8 + x] = tile[y * 8 + x];
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaunchUsesTheStatedBlockAndRefusesAnother(boolean fromLambda) {
        Kernel kernel = fromLambda ? device.kernel((int[] all) -> transpose(all)) : kernel("transpose");
        var data = own(device.upload(IntStream.range(0, 32).toArray()));
        kernel.launch(Grid.blocks(1), data);
        assertThat(data.toIntArray())
                .isEqualTo(IntStream.range(0, 32).map(i -> i % 4 * 8 + i / 4).toArray());
        assertThatThrownBy(() -> kernel.launch(Grid.blocks(1).withBlock(32), data))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("requires blocks of");
    }

    @BlockSize({64, 64})
    private static void tooMany() {}

    @BlockSize(32)
    static void misuses(int[] data, boolean[] flags) {
        transpose(data);
        tooMany();
        Gpu.copy128(data, 0, flags, 0);
        Gpu.unroll(data[0]);
        Gpu.unroll(65);
    }

    @Test
    @Compiled
    void eachMisuseHasItsError() {
        assertThatThrownBy(() -> kernel("misuses"))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll(
                        "transpose needs blocks of [8, 4, 1] threads",
                        "tooMany is [64, 64]",
                        "copy128 copies between arrays and views of primitive numbers",
                        "unroll needs a constant",
                        "from 1 to 64 copies, not 65");
    }
}
