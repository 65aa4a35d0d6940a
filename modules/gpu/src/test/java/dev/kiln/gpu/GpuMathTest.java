package dev.kiln.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GpuMathTest {
    /** Every so many of the 2^32 floats are tried. */
    private static final int STRIDE = Integer.getInteger("kiln.math.stride", 20_011);

    private static final float[] EDGES = {
        0f, -0f, 1f, -1f, Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.MIN_VALUE, Float.MAX_VALUE
    };

    interface FloatFunction {
        float apply(float x);
    }

    private static Arguments bound(String name, FloatFunction function, DoubleUnaryOperator exact, double ulps) {
        return arguments(name, function, exact, ulps);
    }

    static Stream<Arguments> bounds() {
        return Stream.of(
                bound("sqrt", Gpu::sqrt, Math::sqrt, 0.5),
                bound("rsqrt", Gpu::rsqrt, x -> 1 / Math.sqrt(x), 2),
                bound("exp", Gpu::exp, Math::exp, 2),
                bound("exp2", Gpu::exp2, x -> Math.pow(2, x), 2),
                bound("log", Gpu::log, Math::log, 2),
                bound("log2", Gpu::log2, x -> Math.log(x) / Math.log(2), 3),
                bound("log10", Gpu::log10, Math::log10, 3),
                bound("sin", Gpu::sin, Math::sin, 2),
                bound("cos", Gpu::cos, Math::cos, 2),
                bound("tan", Gpu::tan, Math::tan, 4),
                bound("tanh", Gpu::tanh, Math::tanh, 2),
                bound("pow", x -> Gpu.pow(x, 2.5f), x -> Math.pow(x, 2.5), 1),
                bound("asin", Gpu::asin, Math::asin, 1),
                bound("acos", Gpu::acos, Math::acos, 1),
                bound("atan", Gpu::atan, Math::atan, 1),
                bound("atan2", x -> Gpu.atan2(x, -3f), x -> Math.atan2(x, -3), 1),
                bound("sinh", Gpu::sinh, Math::sinh, 1),
                bound("cosh", Gpu::cosh, Math::cosh, 1),
                bound("cbrt", Gpu::cbrt, Math::cbrt, 1),
                bound("hypot", x -> Gpu.hypot(x, 3f), x -> Math.hypot(x, 3), 1),
                bound("expm1", Gpu::expm1, Math::expm1, 1),
                bound("log1p", Gpu::log1p, Math::log1p, 1));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("bounds")
    void staysWithinItsBound(String name, FloatFunction function, DoubleUnaryOperator exact, double ulps) {
        float worst = 0;
        double largest = 0;
        for (long i = -EDGES.length; i * STRIDE < 1L << 32; i++) {
            float x = i < 0 ? EDGES[(int) ~i] : Float.intBitsToFloat((int) (i * STRIDE));
            double error = error(function.apply(x), exact.applyAsDouble(x));
            if (error > largest) {
                largest = error;
                worst = x;
            }
        }
        assertThat(largest).as("%s(%s)", name, worst).isLessThanOrEqualTo(ulps);
    }

    private static double error(float actual, double exact) {
        if (exact == 0 || !Float.isFinite((float) exact) || !Float.isFinite(actual)) {
            return Float.compare(actual, (float) exact) == 0 ? 0 : Double.MAX_VALUE;
        }
        return Math.abs(actual - exact) / Math.ulp((float) exact);
    }

    @Test
    void randomBitsMatchThePublishedPhiloxVector() {
        assertThat(Gpu.randomLong(0, 0)).isEqualTo(0x6627e8d5e169c58dL);
    }

    @Test
    void uniformNumbersFillTheUnitInterval() {
        var floats = IntStream.range(0, 100_000)
                .mapToDouble(i -> Gpu.randomFloat(7, i))
                .summaryStatistics();
        var doubles = IntStream.range(0, 100_000)
                .mapToDouble(i -> Gpu.randomDouble(i, 7))
                .summaryStatistics();
        assertThat(Stream.of(floats, doubles)).allSatisfy(numbers -> {
            assertThat(numbers.getMin()).isBetween(0.0, 0.001);
            assertThat(numbers.getMax()).isStrictlyBetween(0.999, 1.0);
            assertThat(numbers.getAverage()).isCloseTo(0.5, within(0.005));
        });
    }

    @Test
    void gaussianNumbersHaveTheMomentsOfTheNormalDistribution() {
        double[] moments = new double[4];
        int count = 200_000;
        for (int i = 0; i < count; i++) {
            double x = Gpu.randomGaussian(42, i);
            for (int power = 0; power < moments.length; power++) {
                moments[power] += Math.pow(x, power + 1) / count;
            }
        }
        assertThat(moments).containsExactly(new double[] {0, 1, 0, 3}, within(0.06));
    }
}
