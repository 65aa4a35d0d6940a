package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import org.junit.jupiter.api.Test;

/** Constants cross calls, and records keep their narrow fields wherever they lie. */
class SpecializationTest extends OnDevice {
    record Window(int width, long seed) {
        long sum() {
            return squares(width, seed);
        }
    }

    static int tile(int rank) {
        return 2 << rank;
    }

    static long squares(int count, long seed) {
        long[] values = new long[count];
        for (int i = 0; i < values.length; i++) {
            values[i] = (seed + i) * (seed - i);
        }
        return reversedSum(values);
    }

    static long reversedSum(long[] values) {
        long[] reversed = new long[values.length];
        long sum = 0;
        for (int i = 0; i < values.length; i++) {
            reversed[values.length - 1 - i] = values[i];
            sum = 3 * sum + reversed[i];
        }
        return sum;
    }

    static void sized(long a, long b, long[] out, int at) {
        out[at] = squares(3, a);
        out[at + 1] = squares(tile(2), b);
        // The paths agree on the width, so it stays a constant.
        out[at + 2] = (a < b ? new Window(5, a) : new Window(5, b)).sum();
    }

    static void sizedKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        sized(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void aHelperSizesAnArrayByItsCallersConstant() {
        assertSameAsJvm(device.kernel(SpecializationTest::sizedKernel), SpecializationTest::sized, 0, 7, -3, 1L << 40);
    }

    static int[] staged(int length, int value) {
        int[] shared = Gpu.sharedInts(length);
        if (Gpu.threadIdX() < length) {
            shared[Gpu.threadIdX()] = value;
        }
        Gpu.barrier();
        return shared;
    }

    static void twoLengths(int[] data) {
        int own = data[Gpu.threadIdX()];
        int[] few = staged(2, own);
        int[] all = staged(4, -own);
        int sum = 0;
        for (int value : all) {
            sum += value;
        }
        data[Gpu.threadIdX()] = 100 * few[Gpu.threadIdX() % few.length] + sum;
    }

    @Test
    void aHelperHasOneSharedArrayForEachLength() {
        assertThat(runBlock(device.kernel(SpecializationTest::twoLengths), 4, 1, 2, 3, 4))
                .containsExactly(90, 190, 90, 190);
    }

    @SuppressWarnings({"DoNotCallSuggester", "TypeParameterUnusedInFormals"})
    static <T> T never() {
        throw new AssertionError("never");
    }

    static void chosen(int[] data) {
        int[] same = data[0] > 0 ? data : never();
        Window window = data[0] > 1 ? new Window(2, 5) : never();
        same[1] = (int) window.sum();
    }

    @Test
    void aCallThatNeverReturnsLeavesTheOtherPathsValueAsItIs() {
        int[] expected = {2, 0};
        chosen(expected);
        assertThat(runBlock(device.kernel(SpecializationTest::chosen), 1, 2, 0)).isEqualTo(expected);
        assertThatThrownBy(() -> runBlock(device.kernel(SpecializationTest::chosen), 1, 1, 0))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("never");
    }

    record Nothing() {}

    record Inner(boolean flag, double weight, char letter) {}

    record Outer(byte tag, Nothing nothing, Inner inner, short count) {
        long mix() {
            return 31 * (31 * (31L * tag + count) + inner.letter) + (long) inner.weight + (inner.flag ? 1000 : 0);
        }
    }

    private static final Outer[] TABLE = {
        new Outer((byte) -1, new Nothing(), new Inner(true, 2.5, '\uffff'), (short) -2),
        new Outer((byte) 127, new Nothing(), new Inner(false, -9e9, 'a'), Short.MAX_VALUE)
    };

    static void narrow(long a, long b, long[] out, int at) {
        var own = new Outer((byte) a, new Nothing(), new Inner(a < b, (double) b, (char) b), (short) (a >> 4));
        Outer[] local = {own, TABLE[(int) a & 1], TABLE[1]};
        local[(int) b & 1] = local[(int) (b >> 1) & 1];
        for (int i = 0; i < local.length; i++) {
            out[at + i] = local[i].mix();
        }
    }

    static void narrowKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        narrow(a[i], b[i], out, i * RESULTS);
    }

    static void passed(Outer outer, long[] out) {
        out[0] = outer.mix();
    }

    @Test
    void narrowAndNestedFieldsSurviveTablesLocalArraysAndArguments() {
        assertSameAsJvm(
                device.kernel(SpecializationTest::narrowKernel), SpecializationTest::narrow, 0, 1, 2, -1, 0x8f8f82);
        var out = own(device.upload(new long[1]));
        device.kernel(SpecializationTest::passed).launch(Grid.blocks(1).withBlock(1), TABLE[0], out);
        assertThat(out.toLongArray()).containsExactly(TABLE[0].mix());
    }
}
