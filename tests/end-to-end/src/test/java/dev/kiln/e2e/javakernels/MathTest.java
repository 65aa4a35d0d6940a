package dev.kiln.e2e.javakernels;

import dev.kiln.gpu.Gpu;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/**
 * On a device {@code Math} gives the bits of {@code StrictMath}, and {@code Gpu}'s math the bits that it gives on the
 * JVM. So the bounds of those hold there too.
 */
class MathTest extends OnDevice {
    private static final long[] VALUES = bitsOf(DoubleStream.concat(
                    DoubleStream.of(
                            0.0,
                            -0.0,
                            1,
                            -1,
                            0.5,
                            2,
                            10,
                            Math.PI,
                            88.7,
                            -103,
                            709.5,
                            -745,
                            1e5,
                            1e22,
                            -3e38,
                            1e300,
                            1e-40,
                            1e-310,
                            Double.NaN,
                            Double.POSITIVE_INFINITY,
                            Double.NEGATIVE_INFINITY),
                    new Random(2).doubles(40, -3, 3).map(x -> x * x * x))
            .toArray());

    static void mathKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        double x = Double.longBitsToDouble(a[i]);
        double y = Double.longBitsToDouble(b[i]);
        int at = i * RESULTS;
        out[at++] = bits(Math.sin(x));
        out[at++] = bits(Math.cos(x));
        out[at++] = bits(Math.tan(x));
        out[at++] = bits(Math.asin(x));
        out[at++] = bits(Math.acos(x));
        out[at++] = bits(Math.atan(x));
        out[at++] = bits(Math.sinh(x));
        out[at++] = bits(Math.cosh(x));
        out[at++] = bits(Math.tanh(x));
        out[at++] = bits(Math.exp(x));
        out[at++] = bits(Math.expm1(x));
        out[at++] = bits(Math.log(x));
        out[at++] = bits(Math.log10(x));
        out[at++] = bits(Math.log1p(x));
        out[at++] = bits(Math.cbrt(x));
        out[at++] = bits(Math.atan2(x, y));
        out[at++] = bits(Math.pow(x, y));
        out[at++] = bits(Math.hypot(x, y));
        out[at++] = bits(Math.IEEEremainder(x, y));
    }

    private static void strictMath(long a, long b, long[] out, int at) {
        double x = Double.longBitsToDouble(a);
        double y = Double.longBitsToDouble(b);
        out[at++] = bits(StrictMath.sin(x));
        out[at++] = bits(StrictMath.cos(x));
        out[at++] = bits(StrictMath.tan(x));
        out[at++] = bits(StrictMath.asin(x));
        out[at++] = bits(StrictMath.acos(x));
        out[at++] = bits(StrictMath.atan(x));
        out[at++] = bits(StrictMath.sinh(x));
        out[at++] = bits(StrictMath.cosh(x));
        out[at++] = bits(StrictMath.tanh(x));
        out[at++] = bits(StrictMath.exp(x));
        out[at++] = bits(StrictMath.expm1(x));
        out[at++] = bits(StrictMath.log(x));
        out[at++] = bits(StrictMath.log10(x));
        out[at++] = bits(StrictMath.log1p(x));
        out[at++] = bits(StrictMath.cbrt(x));
        out[at++] = bits(StrictMath.atan2(x, y));
        out[at++] = bits(StrictMath.pow(x, y));
        out[at++] = bits(StrictMath.hypot(x, y));
        out[at++] = bits(StrictMath.IEEEremainder(x, y));
    }

    @Test
    void mathIsStrictMath() {
        assertSameAsJvm(device.kernel(MathTest::mathKernel), MathTest::strictMath, VALUES);
    }

    static void single(long a, long b, long[] out, int at) {
        float x = (float) (Double.longBitsToDouble(a) * Double.longBitsToDouble(b));
        out[at++] = bits(Gpu.sqrt(x));
        out[at++] = bits(Gpu.rsqrt(x));
        out[at++] = bits(Gpu.exp(x));
        out[at++] = bits(Gpu.exp2(x));
        out[at++] = bits(Gpu.log(x));
        out[at++] = bits(Gpu.log2(x));
        out[at++] = bits(Gpu.log10(x));
        out[at++] = bits(Gpu.sin(x));
        out[at++] = bits(Gpu.cos(x));
        out[at++] = bits(Gpu.tan(x));
        out[at++] = bits(Gpu.tanh(x));
        out[at++] = bits(Gpu.atan(x));
        out[at++] = Gpu.randomLong(a, b);
        out[at++] = bits(Gpu.randomFloat(a, b));
        out[at++] = bits(Gpu.randomDouble(a, b));
        out[at++] = bits(Gpu.randomGaussian(a, b));
    }

    static void singleKernel(long[] a, long[] b, long[] out) {
        int i = Gpu.globalIdX();
        single(a[i], b[i], out, i * RESULTS);
    }

    @Test
    void floatMathAndRandomNumbersHaveTheBitsOfTheJvm() {
        assertSameAsJvm(device.kernel(MathTest::singleKernel), MathTest::single, VALUES);
    }
}
