package dev.kiln.e2e.javakernels;

import dev.kiln.gpu.Gpu;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Java's answers, bit for bit, for every pair of awkward values. They arrive in buffers, so nothing folds them. */
@SuppressWarnings({"IntLongMath", "NarrowCalculation"}) // Overflow is what is tested.
class ArithmeticTest extends OnDevice {
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        3,
        -7,
        31,
        32,
        33,
        64,
        65,
        200,
        50_000,
        65_000,
        16_777_217,
        Integer.MIN_VALUE,
        Integer.MAX_VALUE,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        0x1234_5678_9abc_def1L,
        (1L << 60) + (1L << 36) + 1
    };
    private static final long[] REALS = bitsOf(
            0.0,
            -0.0,
            1,
            3,
            -5.5,
            0.1,
            2.5,
            1e18,
            -1e18,
            1e30,
            -1e30,
            1e-7,
            65_520,
            0x1p31,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            Float.MIN_VALUE,
            3e-39,
            Float.MAX_VALUE);

    static void ints(long a, long b, long[] out, int at) {
        int x = (int) a;
        int y = (int) b;
        out[at++] = x + y;
        out[at++] = x - y;
        out[at++] = x * y;
        out[at++] = (x * x) >> 1;
        out[at++] = (x * x) >> 1 < 0 ? 1 : 0;
        out[at++] = -x;
        out[at++] = x + 1 > x ? 1 : 0;
        out[at++] = y == 0 ? 0 : x / y;
        out[at++] = y == 0 ? 0 : x % y;
        out[at++] = x / -1;
        out[at++] = x % 7;
        out[at++] = x << y;
        out[at++] = x >> y;
        out[at++] = x >>> y;
        out[at++] = (x & y) ^ (~x | y);
        out[at++] = (byte) x;
        out[at++] = (short) x;
        out[at++] = (char) x;
        out[at++] = (((byte) x & 0xff) << 16) | (((byte) y & 0xff) << 8) | ((byte) (x + y) & 0xff);
        out[at++] = ((byte) x << 16) + ((byte) y << 8) + (byte) (x + y);
        out[at++] = bits((float) (char) x);
        out[at++] = bits((double) (char) x);
        out[at++] = bits((float) x);
        out[at++] = Integer.toUnsignedLong(x);
        out[at++] = bits((double) Integer.toUnsignedLong(x));
        out[at++] = Math.abs(x);
        out[at++] = Math.min(x, y);
        out[at++] = Math.max(x, y);
        out[at++] = y == 0 ? 0 : Math.floorMod(x, y);
        out[at++] = y == 0 ? 0 : Math.floorDiv(x, y);
        out[at++] = y == 0 ? 0 : Integer.divideUnsigned(x, y);
        out[at++] = y == 0 ? 0 : Integer.remainderUnsigned(x, y);
        out[at++] = Integer.compareUnsigned(x, y);
        out[at++] = Integer.bitCount(x);
        out[at++] = Integer.numberOfLeadingZeros(x);
        out[at++] = Integer.numberOfTrailingZeros(x);
        out[at++] = Integer.reverse(x);
        out[at++] = Integer.reverseBytes(x);
        out[at++] = Integer.rotateLeft(x, y);
        out[at++] = Integer.highestOneBit(x);
        out[at++] = Integer.compress(x, y);
        out[at++] = Integer.signum(x);
        out[at++] = Short.reverseBytes((short) x);
        out[at++] = bits(Float.float16ToFloat((short) x));
    }

    static void intsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        ints(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void intsWrapShiftAndNarrow() {
        assertSameAsJvm(device.kernel(ArithmeticTest::intsKernel), ArithmeticTest::ints, INTEGERS);
    }

    static void longs(long a, long b, long[] out, int at) {
        out[at++] = a + b;
        out[at++] = a - b;
        out[at++] = a * b;
        out[at++] = -a;
        out[at++] = b == 0 ? 0 : a / b;
        out[at++] = b == 0 ? 0 : a % b;
        out[at++] = a << b;
        out[at++] = a >> b;
        out[at++] = a >>> b;
        out[at++] = (a & b) ^ (~a | b);
        out[at++] = a < b ? 1 : a >= b + 2 ? 2 : 3;
        out[at++] = (int) a;
        out[at++] = bits((float) a);
        out[at++] = bits((double) a);
        out[at++] = Math.abs(a);
        out[at++] = Math.min(a, b);
        out[at++] = Math.max(a, b);
        out[at++] = Math.multiplyHigh(a, b);
        out[at++] = Math.unsignedMultiplyHigh(a, b);
        out[at++] = Math.clamp(a, -5, 40);
        out[at++] = b == 0 ? 0 : Math.ceilDiv(a, b);
        out[at++] = b == 0 ? 0 : Long.divideUnsigned(a, b);
        out[at++] = b == 0 ? 0 : Long.remainderUnsigned(a, b);
        out[at++] = Long.compare(a, b);
        out[at++] = Long.bitCount(a);
        out[at++] = Long.numberOfLeadingZeros(a);
        out[at++] = Long.numberOfTrailingZeros(a);
        out[at++] = Long.reverse(a);
        out[at++] = Long.reverseBytes(a);
        out[at++] = Long.rotateRight(a, (int) b);
        out[at++] = Long.expand(a, b);
        out[at++] = Long.hashCode(a);
    }

    static void longsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        longs(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void longsWrapAndShift() {
        assertSameAsJvm(device.kernel(ArithmeticTest::longsKernel), ArithmeticTest::longs, INTEGERS);
    }

    static void floats(long a, long b, long[] out, int at) {
        float x = (float) Double.longBitsToDouble(a);
        float y = (float) Double.longBitsToDouble(b);
        out[at++] = bits(x + y);
        out[at++] = bits(x - y);
        out[at++] = bits(x * y);
        out[at++] = bits(x / y);
        out[at++] = bits(x % y);
        out[at++] = bits(-x);
        out[at++] = bits(x * y + x);
        out[at++] = bits(Math.fma(x, y, x));
        out[at++] = bits(Math.min(x, y));
        out[at++] = bits(Math.max(x, y));
        out[at++] = bits(Math.abs(x));
        out[at++] = bits(Math.signum(x));
        out[at++] = bits(Math.ulp(x));
        out[at++] = bits(Math.nextUp(x));
        out[at++] = bits(Math.scalb(x, (int) y));
        out[at++] = bits((double) x);
        out[at++] = bits((float) Math.sqrt(x));
        out[at++] = (int) x;
        out[at++] = (long) x;
        out[at++] = (byte) x;
        out[at++] = (char) x;
        out[at++] = Math.round(x);
        out[at++] = (x < y ? 1 : 0)
                | (x <= y ? 2 : 0)
                | (x == y ? 4 : 0)
                | (x != y ? 8 : 0)
                | (x > y ? 16 : 0)
                | (x >= y ? 32 : 0);
        out[at++] = !(x < y) ? 1 : 0;
        out[at++] = Math.getExponent(x);
        out[at++] = Float.compare(x, y);
        out[at++] = (Float.isNaN(x) ? 1 : 0) | (Float.isInfinite(x) ? 2 : 0) | (Float.isFinite(x) ? 4 : 0);
        out[at++] = Float.floatToFloat16(Float.isNaN(x) ? Float.NaN : x);
        out[at++] = bits(Float.float16ToFloat(Float.floatToFloat16(x)));
    }

    static void floatsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        floats(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void floatsRoundCompareAndConvert() {
        assertSameAsJvm(device.kernel(ArithmeticTest::floatsKernel), ArithmeticTest::floats, REALS);
    }

    static void doubles(long a, long b, long[] out, int at) {
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        out[at++] = bits(x + y);
        out[at++] = bits(x - y);
        out[at++] = bits(x * y);
        out[at++] = bits(x / y);
        out[at++] = bits(x % y);
        out[at++] = bits(-x);
        out[at++] = bits(x * y + x);
        out[at++] = bits(Math.fma(x, y, x));
        out[at++] = bits(Math.min(x, y));
        out[at++] = bits(Math.max(x, y));
        out[at++] = bits(Math.abs(x));
        out[at++] = bits(Math.signum(x));
        out[at++] = bits(Math.ulp(x));
        out[at++] = bits(Math.nextUp(x));
        out[at++] = bits(Math.scalb(x, (int) y));
        out[at++] = bits(Math.sqrt(x));
        out[at++] = bits(Math.floor(x));
        out[at++] = bits(Math.ceil(x));
        out[at++] = bits(Math.rint(x));
        out[at++] = bits(Math.copySign(x, Double.isNaN(y) ? 1 : y));
        out[at++] = bits(Math.toRadians(x));
        out[at++] = (int) x;
        out[at++] = (long) x;
        out[at++] = (byte) x;
        out[at++] = (char) x;
        out[at++] = Math.round(x);
        out[at++] = (x < y ? 1 : 0)
                | (x <= y ? 2 : 0)
                | (x == y ? 4 : 0)
                | (x != y ? 8 : 0)
                | (x > y ? 16 : 0)
                | (x >= y ? 32 : 0);
        out[at++] = !(x < y) ? 1 : 0;
        out[at++] = Math.getExponent(x);
        out[at++] = Double.compare(x, y);
        out[at++] = (Double.isNaN(x) ? 1 : 0) | (Double.isInfinite(x) ? 2 : 0) | (Double.isFinite(x) ? 4 : 0);
    }

    static void doublesKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        doubles(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void doublesRoundCompareAndConvert() {
        assertSameAsJvm(device.kernel(ArithmeticTest::doublesKernel), ArithmeticTest::doubles, REALS);
    }

    @Test
    void remaindersAreExactForAnyExponents() {
        assertSameAsJvm(
                device.kernel(ArithmeticTest::doublesKernel),
                ArithmeticTest::doubles,
                new Random(1).longs(60).toArray());
    }

    private static long toIntAndLong(double wide, float narrow) {
        return (int) wide + 3 * (long) wide + 5L * (int) narrow + 7 * (long) narrow;
    }

    static void literals(long a, long b, long[] out, int at) {
        out[at++] = toIntAndLong(Double.NaN, Float.NaN);
        out[at++] = toIntAndLong(Double.POSITIVE_INFINITY, Float.POSITIVE_INFINITY);
        out[at++] = toIntAndLong(Double.NEGATIVE_INFINITY, Float.NEGATIVE_INFINITY);
        out[at++] = toIntAndLong(1e30, 1e30f);
        out[at++] = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
        out[at++] = Float.floatToRawIntBits(Float.NEGATIVE_INFINITY);
        out[at++] = Float.floatToRawIntBits(Float.NaN);
        out[at++] = Float.floatToRawIntBits(-0f);
        out[at++] = Float.floatToRawIntBits(Float.MIN_VALUE);
        out[at++] = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
        out[at++] = Double.doubleToRawLongBits(Double.NEGATIVE_INFINITY);
        out[at++] = Double.doubleToRawLongBits(Double.NaN);
        out[at++] = Double.doubleToRawLongBits(-0.0);
        out[at++] = Double.doubleToRawLongBits(Double.MIN_VALUE);
    }

    static void literalsKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        literals(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void constantsConvertAndKeepTheirBits() {
        assertSameAsJvm(device.kernel(ArithmeticTest::literalsKernel), ArithmeticTest::literals, 0);
    }
}
