package dev.kiln.gpu;

/**
 * Single-precision functions made of IEEE operations alone, so that the JVM and every device give the same bits. The
 * polynomials interpolate at Chebyshev nodes.
 */
final class FloatMath {
    /** Adding this rounds a small number to an integer, which is then in the low bits of the sum. */
    private static final float ROUNDER = 0x1.8p23f;

    private static final float LN2 = 0x1.62e43p-1f;
    private static final float LN2_REST = -0x1.05c61p-29f;
    private static final float LOG2_E = 0x1.715476p0f;
    private static final float LOG10_E = 0x1.bcb7b2p-2f;
    private static final float LOG10_2 = 0x1.344136p-2f;
    private static final float HALF_PI = 0x1.921fb6p0f;
    private static final float HALF_PI_REST = -0x1.777a5cp-25f;
    private static final float HALF_PI_LAST = -0x1.ee59dap-50f;
    private static final int SQRT_HALF_BITS = 0x3f3504f3;

    /** The bits of 2/pi, after a word of zeros that stands for its integer part. */
    private static final long[] TWO_OVER_PI = {
        0, 0xa2f9836e4e441529L, 0xfc2757d1f534ddc0L, 0xdb6295993c439041L, 0xfe5163abdebbc561L
    };

    private FloatMath() {}

    static float exp(float x) {
        float clamped = Math.max(Math.min(x, 89f), -105f);
        float rounded = Math.fma(clamped, LOG2_E, ROUNDER);
        return scale(reducedExp(clamped, rounded - ROUNDER), lowBits(rounded));
    }

    static float exp2(float x) {
        float clamped = Math.max(Math.min(x, 129f), -152f);
        float rounded = clamped + ROUNDER;
        return scale(smallExp((clamped - (rounded - ROUNDER)) * LN2), lowBits(rounded));
    }

    private static int lowBits(float rounded) {
        return Float.floatToRawIntBits(rounded) - Float.floatToRawIntBits(ROUNDER);
    }

    /** Scaling in two steps reaches both subnormals and infinity. */
    private static float scale(float x, int n) {
        int half = n >> 1;
        return x * powerOfTwo(half) * powerOfTwo(n - half);
    }

    private static float powerOfTwo(int n) {
        return Float.intBitsToFloat((n + 127) << 23);
    }

    /** Returns e^x / 2^n, where n is the integer nearest to x / ln 2. */
    private static float reducedExp(float x, float n) {
        return smallExp(Math.fma(n, -LN2_REST, Math.fma(n, -LN2, x)));
    }

    private static float smallExp(float r) {
        float p = 0x1.6d15f8p-10f;
        p = Math.fma(p, r, 0x1.12105cp-7f);
        p = Math.fma(p, r, 0x1.555516p-5f);
        p = Math.fma(p, r, 0x1.5554d8p-3f);
        p = Math.fma(p, r, 0x1.0p-1f);
        return Math.fma(Math.fma(p, r, 1f), r, 1f);
    }

    static float log(float x) {
        return logarithm(x, LN2, 1f);
    }

    static float log2(float x) {
        return logarithm(x, 1f, LOG2_E);
    }

    static float log10(float x) {
        return logarithm(x, LOG10_2, LOG10_E);
    }

    /** Returns the natural logarithm of a number that is known to be positive, normal and finite. */
    static float logOfNormal(float x) {
        return scaledLogarithm(x, 0, LN2, 1f);
    }

    private static float logarithm(float x, float logOfTwo, float logOfE) {
        boolean subnormal = x < Float.MIN_NORMAL;
        float result = scaledLogarithm(subnormal ? x * 0x1p23f : x, subnormal ? -23 : 0, logOfTwo, logOfE);
        if (x > 0 && x < Float.POSITIVE_INFINITY) {
            return result;
        }
        return x == 0 ? Float.NEGATIVE_INFINITY : x < 0 ? Float.NaN : x;
    }

    /** Returns the logarithm of x * 2^n for a normal x, to the base in which 2 and e have the given logarithms. */
    private static float scaledLogarithm(float x, int n, float logOfTwo, float logOfE) {
        int bits = Float.floatToRawIntBits(x);
        int exponent = (bits - SQRT_HALF_BITS) >> 23;
        float f = Float.intBitsToFloat(bits - (exponent << 23)) - 1f;
        float p = -0x1.3a3aaep-4f;
        p = Math.fma(p, f, 0x1.048c52p-3f);
        p = Math.fma(p, f, -0x1.0cdc5ap-3f);
        p = Math.fma(p, f, 0x1.22eadep-3f);
        p = Math.fma(p, f, -0x1.54835ep-3f);
        p = Math.fma(p, f, 0x1.99a00cp-3f);
        p = Math.fma(p, f, -0x1.00020cp-2f);
        p = Math.fma(p, f, 0x1.555554p-2f);
        p = Math.fma(p, f, -0x1.fffffep-2f);
        return Math.fma((float) (exponent + n), logOfTwo, Math.fma(p * f, f, f) * logOfE);
    }

    static float tanh(float x) {
        float size = Math.abs(x);
        if (size >= 0.6f) {
            float twice = size < 10f ? 2f * size : 20f;
            float rounded = Math.fma(twice, LOG2_E, ROUNDER);
            float expPlusOne = Math.fma(reducedExp(twice, rounded - ROUNDER), powerOfTwo(lowBits(rounded)), 1f);
            return Math.copySign(Math.fma(-2f, reciprocal(expPlusOne), 1f), x);
        }
        float square = x * x;
        float p = -0x1.9ada6p-8f;
        p = Math.fma(p, square, 0x1.59e1c8p-6f);
        p = Math.fma(p, square, -0x1.b955dcp-5f);
        p = Math.fma(p, square, 0x1.110eep-3f);
        p = Math.fma(p, square, -0x1.555554p-2f);
        return Math.copySign(Math.fma(p * square, x, x), x);
    }

    static float sin(float x) {
        return x == 0 ? x : reduce(x).sine(0);
    }

    static float cos(float x) {
        return reduce(x).sine(1);
    }

    static float tan(float x) {
        Angle angle = reduce(x);
        float sine = angle.sine(0);
        float cosine = angle.sine(1);
        float inverse = reciprocal(cosine);
        float quotient = sine * inverse;
        return x == 0 ? x : Math.fma(Math.fma(-quotient, cosine, sine), inverse, quotient);
    }

    /** Newton's method, for a number far from both ends of the range. On a GPU a division is slow even to assemble. */
    private static float reciprocal(float x) {
        float guess = Float.intBitsToFloat(0x7ef311c7 - Float.floatToRawIntBits(x));
        guess = Math.fma(Math.fma(-x, guess, 1f), guess, guess);
        guess = Math.fma(Math.fma(-x, guess, 1f), guess, guess);
        return Math.fma(Math.fma(-x, guess, 1f), guess, guess);
    }

    /** Returns the cosine of a fraction of a full turn, which needs no multiple of pi taken off. */
    static float cosOfTurns(float turns) {
        float rounded = Math.fma(turns, 4f, ROUNDER);
        return new Angle(lowBits(rounded), Math.fma(turns, 4f, ROUNDER - rounded) * HALF_PI).sine(1);
    }

    private static Angle reduce(float x) {
        if (Math.abs(x) > 0x1p16f && Math.abs(x) < Float.POSITIVE_INFINITY) {
            return reduceLarge(x);
        }
        float rounded = Math.fma(x, 0x1.45f306p-1f, ROUNDER);
        float n = ROUNDER - rounded;
        return new Angle(
                lowBits(rounded), Math.fma(n, HALF_PI_LAST, Math.fma(n, HALF_PI_REST, Math.fma(n, HALF_PI, x))));
    }

    /** Multiplies by the 96 bits of 2/pi that decide the quadrant and the fraction (Payne and Hanek). */
    private static Angle reduceLarge(float x) {
        int bits = Float.floatToRawIntBits(x);
        long mantissa = (bits & 0x7fffff) | 0x800000;
        int first = ((bits >> 23) & 0xff) - 88;
        long product = mantissa * window(first) + ((mantissa * (window(first + 32) & 0xffffffffL)) >>> 32);
        int quadrant = (int) ((product + (1L << 61)) >>> 62);
        float rest = (float) ((double) (product << 2) * (Math.PI * 0x1p-65));
        return bits < 0 ? new Angle(-quadrant, -rest) : new Angle(quadrant, rest);
    }

    private static long window(int firstBit) {
        int word = firstBit >> 6;
        return (TWO_OVER_PI[word] << firstBit) | (TWO_OVER_PI[word + 1] >>> 1 >>> ~firstBit);
    }

    /** A number of quarter turns, and a rest of at most an eighth of a turn in radians. */
    private record Angle(int quadrant, float rest) {
        float sine(int moreQuadrants) {
            int turned = quadrant + moreQuadrants;
            float value = (turned & 1) == 0 ? smallSin(rest) : smallCos(rest);
            return (turned & 2) == 0 ? value : -value;
        }
    }

    private static float smallSin(float r) {
        float square = r * r;
        float p = -0x1.9a9318p-13f;
        p = Math.fma(p, square, 0x1.110bc2p-7f);
        p = Math.fma(p, square, -0x1.555552p-3f);
        return Math.fma(p * square, r, r);
    }

    private static float smallCos(float r) {
        float square = r * r;
        float p = 0x1.9a34f2p-16f;
        p = Math.fma(p, square, -0x1.6c0d52p-10f);
        p = Math.fma(p, square, 0x1.55554cp-5f);
        p = Math.fma(p, square, -0x1.0p-1f);
        return Math.fma(p, square, 1f);
    }
}
