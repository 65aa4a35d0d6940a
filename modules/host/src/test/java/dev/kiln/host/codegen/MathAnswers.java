package dev.kiln.host.codegen;

import java.math.BigDecimal;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the vendors' math functions mean, in Java. */
final class MathAnswers {
    private MathAnswers() {}

    /** Returns null where the answer is unspecified, or beyond the formulas here. */
    static @Nullable Double real(String name, double x, double y, double z) {
        return switch (name) {
            case "sqrt" -> Math.sqrt(x);
            case "rsqrt", "rsq" -> 1 / Math.sqrt(x);
            case "cbrt" -> Math.cbrt(x);
            case "rcbrt" -> 1 / Math.cbrt(x);
            case "rcp" -> 1 / x;
            case "sin" -> Math.sin(x);
            case "cos" -> Math.cos(x);
            case "tan" -> Math.tan(x);
            case "sinpi" -> Math.sin(Math.PI * (x % 2));
            case "cospi" -> Math.cos(Math.PI * (x % 2));
            case "asin" -> Math.asin(x);
            case "acos" -> Math.acos(x);
            case "atan" -> Math.atan(x);
            case "atan2" -> Math.atan2(x, y);
            case "sinh" -> Math.sinh(x);
            case "cosh" -> Math.cosh(x);
            case "tanh" -> Math.tanh(x);
            case "asinh" -> Math.copySign(Math.log(Math.abs(x) + Math.hypot(x, 1)), x);
            case "acosh" -> x < 1 ? Double.NaN : Math.log(x + Math.sqrt(x * x - 1));
            case "atanh" -> Math.log((1 + x) / (1 - x)) / 2;
            case "exp" -> Math.exp(x);
            case "exp2", "ex2" -> Math.pow(2, x);
            case "exp10" -> Math.pow(10, x);
            case "expm1" -> Math.expm1(x);
            case "log" -> Math.log(x);
            case "log2", "lg2" -> Math.log(x) / Math.log(2);
            case "log10" -> Math.log10(x);
            case "log1p" -> Math.log1p(x);
            case "logb", "ilogb" -> x == 0 || !Double.isFinite(x) ? null : (double) Math.getExponent(x);
            case "pow", "powr", "powi", "pown" -> Math.abs(x) == 1 && !Double.isFinite(y) ? null : Math.pow(x, y);
            case "ldexp", "scalbn" -> Math.scalb(x, (int) y);
            case "fabs" -> Math.abs(x);
            case "floor", "rd" -> Math.floor(x);
            case "ceil", "ru" -> Math.ceil(x);
            case "trunc", "rz" -> x < 0 ? Math.ceil(x) : Math.floor(x);
            case "rint", "nearbyint", "llrint", "rn" -> Math.rint(x);
            case "round", "llround" -> Math.copySign(Math.floor(Math.abs(x) + 0.5), x);
            case "saturate" -> Double.isNaN(x) ? 0 : Math.clamp(x, 0.0, 1.0);
            case "copysign" -> Math.copySign(x, y);
            case "fmin" -> Double.isNaN(x) || y < x ? y : x;
            case "fmax" -> Double.isNaN(x) || y > x ? y : x;
            case "fdim" -> x <= y ? 0 : x - y;
            case "add" -> x + y;
            case "sub" -> x - y;
            case "mul" -> x * y;
            case "div", "fdivide" -> x / y;
            case "fmod" -> x % y;
            case "remainder" -> Math.IEEEremainder(x, y);
            case "hypot" -> Math.hypot(x, y);
            case "rhypot" -> 1 / Math.hypot(x, y);
            case "norm3d" -> Math.hypot(x, Math.hypot(y, z));
            case "double2float_rn" -> x;
            case "nextafter" -> Double.isInfinite(x) ? null : Math.nextAfter(x, y);
            case "fma", "mad" -> Math.fma(x, y, z);
            case "isnan" -> Double.isNaN(x) ? 1.0 : 0.0;
            case "isinf" -> Double.isInfinite(x) ? 1.0 : 0.0;
            case "isfinite", "finite" -> Double.isFinite(x) ? 1.0 : 0.0;
            case "signbit" -> Math.copySign(1, x) < 0 ? 1.0 : 0.0;
            case "modf" -> Double.isInfinite(x) ? 0 : x % 1;
            case "frexp" -> x == 0 || !Double.isFinite(x) ? x : Math.scalb(x, -1 - Math.getExponent(x));
            default -> x > 0.3 && x < 8 ? special(name, x) : null;
        };
    }

    /** From the integrals that define them. */
    private static double special(String name, double x) {
        int n = name.endsWith("1") ? 1 : 0;
        return switch (name) {
            case "erf" -> 2 / Math.sqrt(Math.PI) * integral(t -> Math.exp(-t * t), 0, x);
            case "erfc" -> 1 - special("erf", x);
            case "normcdf" -> (1 + special("erf", x / Math.sqrt(2))) / 2;
            case "tgamma" -> integral(t -> Math.exp(x * t - Math.exp(t)), -100, 6);
            case "lgamma" -> Math.log(special("tgamma", x));
            case "j0", "j1" -> integral(t -> Math.cos(n * t - x * Math.sin(t)), 0, Math.PI) / Math.PI;
            case "y0", "y1" -> {
                double wave = integral(t -> Math.sin(x * Math.sin(t) - n * t), 0, Math.PI);
                double tail = integral(t -> 2 * (n == 0 ? 1 : Math.sinh(t)) * Math.exp(-x * Math.sinh(t)), 0, 6);
                yield (wave - tail) / Math.PI;
            }
            default -> throw new AssertionError("no answer for " + name);
        };
    }

    private static double integral(DoubleUnaryOperator f, double from, double to) {
        int steps = 6000;
        double step = (to - from) / steps;
        double sum = f.applyAsDouble(from) + f.applyAsDouble(to);
        for (int i = 1; i < steps; i++) {
            sum += (i % 2 == 0 ? 2 : 4) * f.applyAsDouble(from + i * step);
        }
        return sum * step / 3;
    }

    static long whole(String name, long x, long y, long z) {
        long unsignedX = Integer.toUnsignedLong((int) x);
        long unsignedY = Integer.toUnsignedLong((int) y);
        return switch (name) {
            case "min", "llmin" -> Math.min(x, y);
            case "max", "llmax" -> Math.max(x, y);
            case "umin", "ullmin" -> Long.compareUnsigned(x, y) < 0 ? x : y;
            case "umax", "ullmax" -> Long.compareUnsigned(x, y) > 0 ? x : y;
            case "abs", "llabs" -> Math.abs(x);
            case "hadd" -> (x + y) >> 1;
            case "rhadd" -> (x + y + 1) >> 1;
            case "uhadd" -> (unsignedX + unsignedY) >> 1;
            case "urhadd" -> (unsignedX + unsignedY + 1) >> 1;
            case "sad" -> Math.abs(x - y) + z;
            case "usad" -> Math.abs(unsignedX - unsignedY) + z;
            case "hiloint2double" -> (x << 32) | unsignedY;
            case "byte_perm" -> {
                long result = 0;
                for (int i = 0; i < 4; i++) {
                    result |= ((((y << 32) | unsignedX) >> (8 * ((z >> (4 * i)) & 7))) & 0xff) << (8 * i);
                }
                yield result;
            }
            case "clz" -> Integer.numberOfLeadingZeros((int) x);
            case "clzll" -> Long.numberOfLeadingZeros(x);
            case "popc" -> Long.bitCount(unsignedX);
            case "popcll" -> Long.bitCount(x);
            case "brev" -> Integer.reverse((int) x);
            case "brevll" -> Long.reverse(x);
            case "ffs", "ffsll" -> x == 0 ? 0 : Long.numberOfTrailingZeros(x) + 1;
            case "mulhi", "mulhi.i" -> (x * y) >> 32;
            case "umulhi", "mulhi.ui" -> (unsignedX * unsignedY) >>> 32;
            case "mul64hi", "mulhi.ll" -> Math.multiplyHigh(x, y);
            case "umul64hi", "mulhi.ull" -> Math.unsignedMultiplyHigh(x, y);
            case "mul24", "mul24.i" -> (x << 40 >> 40) * (y << 40 >> 40);
            case "umul24", "mul24.ui" -> (x & 0xffffff) * (y & 0xffffff);
            default -> throw new AssertionError("no answer for " + name);
        };
    }

    /** Converts a whole number as a GPU does, clamping it to the type that CUDA calls int, uint, ll or ull. */
    static long clamp(double x, String type) {
        return switch (type) {
            case "int" -> (int) x;
            case "uint" -> Math.clamp((long) x, 0L, 0xffffffffL);
            case "ll" -> (long) x;
            default -> x >= 0x1p64 ? -1 : x > 0 ? new BigDecimal(x).longValue() : 0;
        };
    }
}
