package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.IntView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.CompileException;
import dev.kiln.target.ElementType;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Shared arrays that the launch sizes. */
class SharedArraysTest extends OnDevice {
    private static final Grid ONE = Grid.blocks(1);

    static void blockMax(float[] scores, float[] best) {
        int t = Gpu.threadIdX();
        float[] part = Gpu.sharedFloats(Gpu.blockDimX());
        part[t] = scores[Gpu.globalIdX()];
        for (int step = part.length / 2; step > 0; step /= 2) {
            Gpu.barrier();
            if (t < step) {
                part[t] = Math.max(part[t], part[t + step]);
            }
        }
        if (t == 0) {
            best[Gpu.blockIdX()] = part[0];
        }
    }

    @Test
    void anArrayIsAsLongAsTheBlock() {
        var random = new Random(1);
        float[] scores = new float[2048];
        for (int i = 0; i < scores.length; i++) {
            scores[i] = random.nextFloat();
        }
        Kernel kernel = device.kernel(SharedArraysTest::blockMax);
        for (int block : new int[] {1, 32, 1024, 128}) {
            float[] expected = new float[scores.length / block];
            for (int i = 0; i < scores.length; i++) {
                expected[i / block] = Math.max(expected[i / block], scores[i]);
            }
            Buffer best = own(device.allocate(ElementType.F32, expected.length));
            kernel.launch(Grid.cover(scores.length).withBlock(block), own(device.upload(scores)), best);
            assertThat(best.toFloatArray()).isEqualTo(expected);
        }
    }

    private static final byte[] PADDING = {3, 0, -1, 7, 100};

    /** An enum of another file, for which javac switches through a table. */
    private static int width(RoundingMode mode, int step) {
        return PADDING[step]
                + switch (mode) {
                    case UP -> 5;
                    case FLOOR -> 2;
                    case UNNECESSARY -> 40;
                    default -> 9;
                };
    }

    @Test
    void aSwitchOnAnEnumAndAConstantTableChooseALength() {
        Kernel kernel = device.kernel((RoundingMode mode, Integer step, int[] sum) -> {
            long[] first = marked(width(mode, step), 1);
            long[] second = marked(width(mode, step) + 1, 1000);
            Gpu.barrier();
            for (int i = 0; i < first.length; i++) {
                sum[0] += (int) (first[i] + second[i]);
            }
        });
        for (RoundingMode mode : RoundingMode.values()) {
            for (int step = 0; step < PADDING.length; step++) {
                Buffer sum = own(device.upload(new int[1]));
                kernel.launch(ONE.withBlock(1), mode, step, sum);
                assertThat(sum.toIntArray()).containsExactly(1001 * width(mode, step));
            }
        }
    }

    @Test
    @Compiled
    void aKernelsObjectHasItsWarnings() {
        Kernel kernel = device.kernel((long[] out) -> {
            long[] first = marked(4, 1);
            long[] second = marked(4, 2);
            out[0] = first[0] + second[0];
        });
        assertThat(kernel.object().warnings()).singleElement().asString().contains("still in use", "as a parameter");
    }

    record Tiling(byte halo, long width, boolean doubled) {
        int padded() {
            return (int) (width + 2 * halo) << (doubled ? 1 : 0);
        }
    }

    /** Fills an array with a number of its own. */
    static long[] marked(int length, int mark) {
        long[] array = Gpu.sharedLongs(length);
        for (int i = Gpu.threadIdX(); i < length; i += Gpu.blockDimX()) {
            array[i] = mark;
        }
        return array;
    }

    static long sum(long[] array) {
        long sum = 0;
        for (long element : array) {
            sum += element;
        }
        return sum;
    }

    static void several(int n, Tiling tiling, long[] out) {
        byte[] odd = Gpu.sharedBytes(n);
        long[] a = marked(tiling.padded(), 1);
        long[] b = marked(out.length * Gpu.gridDimY(), 1_000);
        long[] c = marked(100 + Gpu.blockDimX() / Gpu.subgroupSize(), 1_000_000);
        long[] d = marked(3, 1_000_000_000);
        for (int i = Gpu.threadIdX(); i < n; i += Gpu.blockDimX()) {
            odd[i] = -1;
        }
        Gpu.barrier();
        out[0] = sum(a) + sum(b) + sum(c) + sum(d);
    }

    @Test
    void severalArraysDoNotOverlap() {
        Buffer out = own(device.upload(new long[7]));
        device.kernel(SharedArraysTest::several)
                .launch(Grid.blocks(1, 2).withBlock(128), 37, new Tiling((byte) -2, 25, true), out);
        long subgroups = 128 / device.info().subgroupSize();
        assertThat(out.toLongArray()[0]).isEqualTo(42 + 14_000 + (100 + subgroups) * 1_000_000 + 3_000_000_000L);
    }

    static int length(int which, int a, int b) {
        return switch (which) {
            case 0 -> a + b * 3 - (a ^ b);
            case 1 -> b == 0 ? 5 : a / b + a % b;
            case 2 -> Math.ceilDiv(a, Math.max(1, Math.abs(b))) + Math.floorMod(a, 7);
            case 3 -> Integer.highestOneBit(a) + Integer.bitCount(b) + Integer.numberOfTrailingZeros(b);
            case 4 -> (a << b) >>> 20;
            case 5 -> (int) (((long) a * b) >> 33) + (char) b / 64 + (byte) a;
            case 6 -> ((a > 3 && b < 9) || a == b) ? Math.min(a, b) : Integer.remainderUnsigned(b, 1000);
            case 7 -> Integer.compareUnsigned(a, b) + Long.numberOfLeadingZeros(a) + Math.clamp(b, 1, 64);
            default -> ((a & 0xff) | (b & 0x300)) >> 1;
        };
    }

    /** The launch names the bytes that do not fit, so each length is compared with the JVM's. */
    @Test
    void theLaunchComputesAsTheJvmDoes() {
        Kernel kernel = device.kernel((Integer which, Integer a, Integer b, int[] out) -> {
            byte[] array = Gpu.sharedBytes(length(which, a, b));
            out[0] = array.length + Gpu.sharedBytes(out.length << 20).length;
        });
        Buffer out = own(device.upload(new int[1]));
        int[] values = {0, 1, -1, 5, 33, 1000, -77, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (int which = 0; which <= 8; which++) {
            for (int a : values) {
                for (int b : values) {
                    int expected = length(which, a, b);
                    Launch launch = kernel.prepare(ONE, which, a, b, out);
                    assertThatIllegalArgumentException()
                            .as("%d of %d and %d", which, a, b)
                            .isThrownBy(launch::launch)
                            .withMessageMatching(".*SharedArraysTest.java:.*")
                            .withMessageMatching(".*"
                                    + Pattern.quote(expected < 0 ? " is " + expected + "." : ": " + expected + " bytes")
                                    + ".*");
                }
            }
        }
    }

    static int[] scratch(int length) {
        return Gpu.sharedInts(length);
    }

    @Test
    void oneCallIsOneArrayForEachLength() {
        Kernel kernel = device.kernel((Integer a, Integer b, int[] out) -> {
            scratch(a)[0] = 1;
            scratch(b)[0] = 2;
            scratch(8)[0] = 3;
            out[0] = scratch(a)[0] * 10 + scratch(b)[0];
        });
        Buffer out = own(device.upload(new int[1]));
        int[][] cases = {{4, 5, 12}, {4, 4, 22}, {8, 5, 32}, {8, 8, 33}};
        for (int[] one : cases) {
            kernel.launch(ONE, one[0], one[1], out);
            assertThat(out.toIntArray()).containsExactly(one[2]);
        }
    }

    static void reverse(int[] tile, int[] data) {
        for (int i = Gpu.threadIdX(); i < tile.length; i += Gpu.blockDimX()) {
            tile[i] = data[i];
        }
        Gpu.barrier();
        for (int i = Gpu.threadIdX(); i < tile.length; i += Gpu.blockDimX()) {
            data[i] = tile[tile.length - 1 - i];
        }
    }

    private void assertReverses(Kernel kernel, int length) {
        assertThat(runBlock(kernel, 256, IntStream.range(0, length).toArray()))
                .isEqualTo(IntStream.range(0, length).map(i -> length - 1 - i).toArray());
    }

    @Test
    void anArrayMayTakeAllThatTheDeviceHas() {
        Kernel kernel = device.kernel((int[] data) -> reverse(Gpu.sharedInts(data.length), data));
        int most = device.info().maxSharedBytes() / Integer.BYTES;

        assertReverses(kernel, most);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> runBlock(kernel, 256, new int[most + 1]))
                .withMessageContainingAll("do not fit in the " + most * 4 + " bytes", "SharedArraysTest.java:");
    }

    @Test
    void aConstantArrayMayPass48KiB() {
        assertReverses(device.kernel((int[] data) -> reverse(Gpu.sharedInts(16384), data)), 16384);
    }

    @Test
    void anArrayThatIsNotReachedTakesNoRoom() {
        Kernel kernel = device.kernel((Integer n, int[] data) -> {
            if (n > 0 && n <= 1000) {
                reverse(Gpu.sharedInts(n - 1), data);
            }
        });
        Buffer data = own(device.upload(new int[] {1, 2, 3}));
        for (int n : new int[] {0, 4, Integer.MAX_VALUE}) {
            kernel.launch(ONE, n, data);
        }
        assertThat(data.toIntArray()).containsExactly(3, 2, 1);
    }

    @Test
    void anIndexIsCheckedAgainstTheLengthOfThisLaunch() {
        Kernel kernel = device.kernel((Integer n, int[] data) -> Gpu.sharedInts(n)[data[0]] = 1);
        kernel.launch(ONE, 5, own(device.upload(new int[] {5})));
        assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
                .isThrownBy(device::synchronize)
                .withMessageContaining("Index 5 out of bounds for length 5");
    }

    static int roundedUp(int n) {
        int power = 1;
        while (power < n) {
            power *= 2;
        }
        return power;
    }

    static void unknowable(int n, int[] out) {
        out[0] = Gpu.sharedInts(Gpu.threadIdX() + 1)[0];
        out[1] = Gpu.sharedInts(out[0])[0];
        out[2] = Gpu.sharedInts(roundedUp(n))[0];
        out[3] = Gpu.sharedInts(Gpu.blockIdX() > 0 ? 4 : 8)[0];
        int length = 4;
        for (int i = 0; i < n; i++) {
            out[4] = Gpu.sharedInts(length)[0];
            length = 8;
        }
    }

    @Test
    @Compiled
    void aLengthThatNoLaunchCanKnowIsRefusedAtItsLine() {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> device.kernel(SharedArraysTest::unknowable))
                .satisfies(e -> assertThat(e.diagnostics())
                        .hasSize(5)
                        .allMatch(error -> error.message().contains("whose length the launch cannot work out")));
    }

    @Test
    @SuppressWarnings({"ReferenceEquality", "IdentityBinaryExpression"}) // Identity is the subject.
    void emptyArraysAreDistinct() {
        Kernel kernel = device.kernel((Integer n, int[] a, int[] b, int[] out) -> {
            out[0] = a == b ? 1 : 0;
            out[1] = Gpu.sharedInts(0) == Gpu.sharedInts(0) ? 1 : 0;
            out[2] = Gpu.sharedInts(n) == Gpu.sharedInts(n) ? 1 : 0;
            out[3] = scratch(n) == scratch(n) ? 1 : 0;
        });
        Buffer out = own(device.upload(new int[4]));
        kernel.launch(ONE, 0, own(device.upload(new int[0])), own(device.upload(new int[0])), out);
        assertThat(out.toIntArray()).containsExactly(0, 0, 0, 1);
        assertThat(runBlock(device.kernel((int[] r) -> r[0] = Gpu.sharedInts(0) == Gpu.sharedInts(0) ? 1 : 0), 1, 7))
                .containsExactly(0);
    }

    @Test
    void aPreparedLaunchFollowsItsScalarsAndGrid() {
        Buffer out = own(device.upload(new long[1]));
        Launch launch = device.kernel((Integer n, long[] to) -> {
                    long[] first = marked(n, 1);
                    long[] second = marked(1000 + Gpu.blockDimX(), 1000);
                    Gpu.barrier();
                    to[0] = sum(first) + sum(second);
                })
                .prepare(ONE, 1, out);
        for (int n = 0; n < 50; n += 7) {
            launch.setInt(0, n).setGrid(ONE.withBlock(n + 1)).launch();
            assertThat(out.toLongArray()).containsExactly(n + 1000L * (1001 + n));
        }
    }

    record Cell(Half heat, BFloat16 charge, byte kind, double mass) {}

    static void transpose(Cell[] cells, Half[] heats, int[] numbers) {
        int x = Gpu.threadIdX();
        int y = Gpu.threadIdY();
        int[][] plain = Gpu.sharedInts(Gpu.blockDimY(), Gpu.blockDimX() + 1);
        Half[] halves = Gpu.sharedRecords(Half.class, heats.length);
        Cell[][] tile = Gpu.sharedRecords(Cell.class, Gpu.blockDimY(), Gpu.blockDimX());
        int at = y * tile[0].length + x;
        tile[y][x] = cells[at];
        plain[y][x] = at;
        halves[at] = cells[at].heat;
        Gpu.barrier();
        cells[at] = tile[at % tile.length][at / tile.length];
        numbers[at] = plain[at % tile.length][at / tile.length];
        heats[at] = halves[numbers[at]];
    }

    @Test
    void arraysHaveTwoDimensionsAndHoldRecords() {
        Cell[] cells = new Cell[15];
        Arrays.setAll(cells, i -> new Cell(Half.of(i / 3f), BFloat16.of(-i), (byte) i, i * 1e100));
        int[] order = IntStream.range(0, 15).map(i -> i % 3 * 5 + i / 3).toArray();
        Buffer buffer = own(device.upload(cells));
        Buffer heats = own(device.allocate(Half.class, 15));
        Buffer numbers = own(device.allocate(ElementType.I32, 15));

        device.kernel(SharedArraysTest::transpose).launch(ONE.withBlock(5, 3), buffer, heats, numbers);

        assertThat(numbers.toIntArray()).isEqualTo(order);
        assertThat(buffer.toArray(Cell.class))
                .isEqualTo(IntStream.of(order).mapToObj(i -> cells[i]).toArray());
        assertThat(heats.toArray(Half.class))
                .isEqualTo(IntStream.of(order).mapToObj(i -> cells[i].heat).toArray());
    }

    @Test
    void eachIndexOfTwoIsChecked() {
        Kernel kernel = device.kernel((Integer row, Integer column) -> Gpu.sharedFloats(4, 8)[row][column] = 1);
        kernel.launch(ONE, 0, 8);
        assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
                .isThrownBy(device::synchronize)
                .withMessageContaining("Index 8 out of bounds for length 8");
        kernel.launch(ONE, 4, 0);
        assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
                .isThrownBy(device::synchronize)
                .withMessageContaining("Index 4 out of bounds for length 4");
    }

    record Stage(IntView2D data, IntUnaryOperator size) {
        long[] scratch() {
            return marked(size.applyAsInt((int) data.columns()), 1);
        }
    }

    @Test
    void aLengthComesFromCapturedObjects() {
        Buffer out = own(device.upload(new long[1]));
        for (int halo : new int[] {1, 500}) {
            var stage = new Stage(own(device.allocate(ElementType.I32, 2, 9)).ints2D(), n -> n + 2 * halo);
            device.kernel((long[] to) -> to[0] = sum(stage.scratch())).launch(ONE, out);
            assertThat(out.toLongArray()).containsExactly(9 + 2L * halo);
        }
    }
}
