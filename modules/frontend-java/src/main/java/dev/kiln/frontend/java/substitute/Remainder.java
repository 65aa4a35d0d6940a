package dev.kiln.frontend.java.substitute;

/** The floating-point {@code %}, which is compiled into kernels because LLVM's {@code frem} is not exact on a GPU. */
final class Remainder {
    private static final double DIGIT = 0x1p50;

    private Remainder() {}

    static float of(float dividend, float divisor) {
        return (float) of((double) dividend, (double) divisor);
    }

    /** Long division in base 2^50, where each fused multiply-add is exact. */
    static double of(double dividend, double divisor) {
        double rest = Math.abs(dividend);
        double unit = Math.abs(divisor);
        if (!(rest < Double.POSITIVE_INFINITY && unit > 0)) {
            return Double.NaN;
        }
        if (rest < unit) {
            return dividend;
        }
        double step = unit;
        while (step * DIGIT <= rest) {
            step *= DIGIT;
        }
        for (; step >= unit; step /= DIGIT) {
            rest = Math.fma(-Math.floor(rest / step), step, rest);
            if (rest < 0) {
                rest += step;
            }
        }
        return Math.copySign(rest, dividend);
    }
}
