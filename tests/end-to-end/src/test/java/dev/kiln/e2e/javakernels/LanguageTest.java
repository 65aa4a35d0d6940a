package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.gpu.ByteView;
import dev.kiln.gpu.FloatView;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import java.math.RoundingMode;
import java.util.List;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"EnumOrdinal", "IntLongMath", "ReferenceEquality"})
class LanguageTest extends OnDevice {
    private static final Grid ONE = Grid.blocks(1).withBlock(1);
    private static final int SIZE = Integer.parseInt("3");
    private static final short[] PRIMES = {2, 3, 5, 7, -11};
    private static final short[] EQUAL_TO_PRIMES = PRIMES.clone();
    private static final short[] SAME_AS_PRIMES = PRIMES;
    private static final double[][] RAGGED = {{0.5}, {1, 2, 3}};
    private static final Point[] CORNERS = {new Point(1, 2), new Point(-3, 4.5f)};
    private static final Point ORIGIN = new Point(7);

    interface Shape {
        float area();

        default float twice() {
            return 2 * area();
        }
    }

    record Point(int x, float y) implements Shape {
        Point {
            x = Math.min(x, 1000);
        }

        Point(int both) {
            this(both, (float) both);
        }

        Point plus(Point other) {
            return new Point(x + other.x, y + other.y);
        }

        @Override
        public float area() {
            return x * y;
        }
    }

    record Mixed(byte small, Point point, boolean flag, double wide, char letter, Coin coin) {}

    enum Coin {
        PENNY(1),
        DIME(10),
        DOLLAR(100);

        final int cents;

        Coin(int cents) {
            this.cents = cents;
        }

        boolean isSmall() {
            return compareTo(DOLLAR) < 0;
        }
    }

    private static <T extends Shape> float measure(T shape) {
        return shape.twice();
    }

    static void records(long a, long b, long[] out, int at) {
        Point sum = ORIGIN;
        for (int i = 0; i < (a & 7); i++) {
            sum = sum.plus(i % 2 == 0 ? new Point((int) b) : CORNERS[i / 2 % 2]);
        }
        var mixed = new Mixed((byte) a, sum, a < b, (double) b, (char) b, Coin.DIME);
        out[at++] = mixed.point().x() + mixed.small() + mixed.letter();
        out[at++] = bits(measure(sum));
        out[at++] = mixed.equals(new Mixed((byte) a, ORIGIN, a < b, (double) b, (char) b, Coin.DIME)) ? 1 : 0;
        if (mixed.point() instanceof Point(int x, float y) && x > 7) {
            out[at] = bits(y);
        }
    }

    static void recordsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        records(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void recordsAreLocalValues() {
        assertSameAsJvm(device.kernel(LanguageTest::recordsKernel), LanguageTest::records, 0, 1, 2, 5, 7, -200, 900);
    }

    static void enums(long a, long b, long[] out, int at) {
        Coin coin = Coin.values()[(int) a % 3];
        RoundingMode mode = b > 1 ? RoundingMode.FLOOR : RoundingMode.UP;
        out[at++] = coin.cents + (coin.isSmall() ? 1000 : 0) + (coin == Coin.DIME ? 5000 : 0);
        out[at++] = switch (coin) {
            case PENNY -> 4;
            case DIME -> 5;
            case DOLLAR -> 6;
        };
        out[at++] = switch (mode) {
            case FLOOR -> 7;
            case CEILING -> 8;
            default -> mode.ordinal();
        };
        for (Coin each : Coin.values()) {
            out[at] += each.equals(coin) ? 0 : each.cents;
        }
    }

    static void enumsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        enums(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void enumsSwitchAndHaveFields() {
        assertSameAsJvm(device.kernel(LanguageTest::enumsKernel), LanguageTest::enums, 0, 1, 2);
    }

    private static int[] longer(int[] first, int[] second) {
        return first.length > second.length ? first : second;
    }

    private static int total(int... values) {
        int total = 0;
        for (int value : values) {
            total += value;
        }
        return total;
    }

    static void arrays(long a, long b, long[] out, int at) {
        int[] current = new int[SIZE + 1];
        int[] next = {1, 2, 3, 4, 5};
        long[][] grid = new long[2][SIZE];
        for (int round = 0; round < a; round++) {
            boolean[] seen = new boolean[2];
            char[] letters = {'a', (char) -b};
            seen[round % 2] = true;
            current[round % 4] += next[(int) b % 4] + (seen[0] ? letters[1] : 0);
            grid[round % 2][(int) b % SIZE] += PRIMES[round % PRIMES.length];
            int[] swap = current;
            current = next;
            next = swap;
        }
        longer(current, next)[4]++;
        out[at++] = total(current) * 1000L + total(next) + total(1, (int) a);
        out[at++] = grid[0][0] * 100 + grid[1][SIZE - 1] + grid[1].length;
        out[at] = bits(RAGGED[(int) a % 2][(int) b % RAGGED[(int) a % 2].length]);
    }

    static void arraysKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        arrays(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void localArraysAndConstantTables() {
        assertSameAsJvm(device.kernel(LanguageTest::arraysKernel), LanguageTest::arrays, 0, 1, 2, 3, 6, 11);
    }

    private static int classify(Record value) {
        return switch (value) {
            case Point(int x, float _) when x > 2 -> x;
            case Mixed(byte small, Point(int x, float _), boolean _, double _, char _, Coin _) -> small + x;
            case Point _ -> -1;
            default -> -2;
        };
    }

    static void listsAndPatterns(long a, long b, long[] out, int at) {
        int[] row = {4, (int) b};
        int[][] weights = {{1, 2, 1}, row, {(int) a, 7}};
        weights[(int) a % 3][1] += 10;
        out[at++] = weights[(int) b % 3][1] * 100L + row[1] + weights[(int) a % 3].length;
        long[][] targets = {new long[1], out};
        targets[1][at++] = 5;
        Point[] points = {new Point((int) a), ORIGIN};
        points[(int) b % 2] = points[0].plus(points[1]);
        out[at++] = points[0].x() * 100L + points[1].x();
        Coin[] coins = {Coin.DOLLAR, Coin.PENNY, Coin.DIME};
        out[at++] = switch (coins[(int) a % 3]) {
            case PENNY -> 1;
            case Coin coin when coin.cents > 20 * b -> 2;
            default -> 3;
        };
        out[at++] = classify(new Point((int) a));
        out[at++] = classify(new Mixed((byte) b, ORIGIN, true, 0, 'c', Coin.DIME));
        short[] table = a > b ? PRIMES : EQUAL_TO_PRIMES;
        out[at] = (table == PRIMES ? 1 : 0) + (table == SAME_AS_PRIMES ? 2 : 0);
    }

    static void listsAndPatternsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        listsAndPatterns(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void listedElementsPatternSwitchesAndTheIdentityOfTables() {
        assertSameAsJvm(
                device.kernel(LanguageTest::listsAndPatternsKernel), LanguageTest::listsAndPatterns, 0, 1, 2, 3, 7, 11);
    }

    static void echo(boolean z, byte b, char c, short s, long j, Coin coin, Mixed mixed, double[] out) {
        out[0] = z ? b : 0;
        out[1] = c + s;
        out[2] = (double) j + coin.cents;
        out[3] = mixed.small + mixed.point.area() + mixed.letter;
        out[4] = mixed.flag ? mixed.wide + mixed.coin.cents : 0;
    }

    @Test
    void everyKindOfValueIsAParameter() {
        var mixed = new Mixed((byte) -3, new Point(4, 0.5f), true, 1e10, '\ufff0', Coin.DOLLAR);
        double[] expected = new double[5];
        var out = own(device.upload(expected));
        device.kernel(LanguageTest::echo)
                .launch(ONE, true, (byte) -2, '\uffff', (short) -7, 1L << 40, Coin.DIME, mixed, out);
        echo(true, (byte) -2, '\uffff', (short) -7, 1L << 40, Coin.DIME, mixed, expected);
        assertThat(out.toDoubleArray()).isEqualTo(expected);
    }

    static void narrow(boolean[] flags, char[] letters, short[] halves, ByteView bytes, FloatView floats) {
        long i = Gpu.globalIdLongX();
        flags[0] = !flags[1];
        letters[0] = (char) (letters[0] / 2);
        halves[0] = Float.floatToFloat16(floats.get(floats.length() - 1 - i));
        bytes.set(i, (byte) (bytes.get(i + 1) >> 1));
    }

    @Test
    void narrowArraysAndViews() {
        var flags = own(device.upload(new boolean[2]));
        var letters = own(device.upload(new char[] {65_000}));
        var halves = own(device.upload(new short[1]));
        var bytes = own(device.upload(new byte[] {0, -100}));
        var kernel = device.kernel(LanguageTest::narrow);
        kernel.launch(ONE, flags, letters, halves, bytes, own(device.upload(new float[] {0, 0.1f})));
        assertThat(flags.toBooleanArray()).containsExactly(true, false);
        assertThat(letters.toCharArray()).containsExactly((char) 32_500);
        assertThat(halves.toShortArray()).containsExactly(Float.floatToFloat16(0.1f));
        assertThat(bytes.toByteArray()).containsExactly(-50, -100);
        assertReadOnly(kernel.parameters(), false, false, false, false, true);
    }

    @Test
    void aLambdaCapturesValuesAndTakesBoxedParameters() {
        var data = own(device.upload(new float[] {1, 2, 3}));
        for (int round = 1; round <= 2; round++) {
            int offset = 10 * round;
            var point = new Point(round);
            device.kernel((Float scale, float[] y) ->
                            y[Gpu.globalIdX()] = y[Gpu.globalIdX()] * scale + offset + point.x())
                    .launch(Grid.blocks(3).withBlock(1), 2f, data);
        }
        assertThat(data.toFloatArray()).containsExactly(48, 52, 56);
    }

    static void alias(int[] first, int[] second) {
        first[0] = 1;
        second[0] = 2;
        first[1] = first[0];
    }

    @Test
    void aMethodObjectNamesAKernelWhoseArraysMayBeTheSame() throws Exception {
        var data = own(device.upload(new int[2]));
        device.kernel(LanguageTest.class.getDeclaredMethod("alias", int[].class, int[].class))
                .launch(ONE, data, data);
        assertThat(data.toIntArray()).containsExactly(2, 2);
    }

    static void polynomial(float[] x) {
        x[0] = x[0] * x[1] + Gpu.exp(x[2]);
        x[1] = Float.isNaN(x[3]) ? 1 : 0;
    }

    @Test
    void fastAndUnoptimisedCodeGiveCloseAnswers() {
        for (var loader : List.of(
                device.withTargetFlag("fast"),
                device.withOptions(CompileOptions.defaults().withOptLevel(0)))) {
            var x = own(device.upload(new float[] {1.5f, 3, 1, Float.NaN}));
            loader.kernel(LanguageTest::polynomial).launch(ONE, x);
            assertThat(x.slice(0, 2).toFloatArray())
                    .containsExactly(new float[] {4.5f + (float) Math.E, 1}, within(1e-5f));
        }
    }
}
