package dev.kiln.gpu;

/**
 * The math and the random numbers of {@link Gpu}; call them through that class. They also run on the JVM, where they
 * give the same bits as on every device. Errors are in units in the last place (ulp). Safe for any thread.
 */
public abstract sealed class GpuMath permits GpuAtomics {
    GpuMath() {}

    /** Returns the square root, correctly rounded. */
    public static float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    /** Returns a sum plus the products of the four signed bytes of one int with those of another, wrapping as ints do. */
    public static int dot4(int a, int b, int sum) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            sum += (byte) (a >> shift) * (byte) (b >> shift);
        }
        return sum;
    }

    /** Returns {@code 1 / sqrt(x)}, within 2 ulp. */
    public static float rsqrt(float x) {
        return 1f / sqrt(x);
    }

    /** Returns e to the power of x, within 2 ulp. */
    public static float exp(float x) {
        return FloatMath.exp(x);
    }

    /** Returns 2 to the power of x, within 2 ulp. */
    public static float exp2(float x) {
        return FloatMath.exp2(x);
    }

    /** Returns the natural logarithm, within 2 ulp. */
    public static float log(float x) {
        return FloatMath.log(x);
    }

    /** Returns the logarithm to base 2, within 3 ulp. */
    public static float log2(float x) {
        return FloatMath.log2(x);
    }

    /** Returns the logarithm to base 10, within 3 ulp. */
    public static float log10(float x) {
        return FloatMath.log10(x);
    }

    /** Returns the sine of an angle of any size, in radians, within 2 ulp. */
    public static float sin(float x) {
        return FloatMath.sin(x);
    }

    /** Returns the cosine of an angle of any size, in radians, within 2 ulp. */
    public static float cos(float x) {
        return FloatMath.cos(x);
    }

    /** Returns the tangent of an angle of any size, in radians, within 4 ulp. */
    public static float tan(float x) {
        return FloatMath.tan(x);
    }

    /** Returns the hyperbolic tangent, within 2 ulp. */
    public static float tanh(float x) {
        return FloatMath.tanh(x);
    }

    /** Returns x to the power of y, within 1 ulp. It works in double precision. */
    public static float pow(float x, float y) {
        return (float) StrictMath.pow(x, y);
    }

    /** Returns the arc sine, within 1 ulp. It works in double precision. */
    public static float asin(float x) {
        return (float) StrictMath.asin(x);
    }

    /** Returns the arc cosine, within 1 ulp. It works in double precision. */
    public static float acos(float x) {
        return (float) StrictMath.acos(x);
    }

    /** Returns the arc tangent, within 1 ulp. It works in double precision. */
    public static float atan(float x) {
        return (float) StrictMath.atan(x);
    }

    /** Returns the angle of the point (x, y), within 1 ulp. It works in double precision. */
    public static float atan2(float y, float x) {
        return (float) StrictMath.atan2(y, x);
    }

    /** Returns the hyperbolic sine, within 1 ulp. It works in double precision. */
    public static float sinh(float x) {
        return (float) StrictMath.sinh(x);
    }

    /** Returns the hyperbolic cosine, within 1 ulp. It works in double precision. */
    public static float cosh(float x) {
        return (float) StrictMath.cosh(x);
    }

    /** Returns the cube root, within 1 ulp. It works in double precision. */
    public static float cbrt(float x) {
        return (float) StrictMath.cbrt(x);
    }

    /** Returns the length of the vector (x, y), within 1 ulp. It works in double precision. */
    public static float hypot(float x, float y) {
        return (float) StrictMath.hypot(x, y);
    }

    /** Returns {@code exp(x) - 1}, within 1 ulp. It works in double precision. */
    public static float expm1(float x) {
        return (float) StrictMath.expm1(x);
    }

    /** Returns {@code log(1 + x)}, within 1 ulp. It works in double precision. */
    public static float log1p(float x) {
        return (float) StrictMath.log1p(x);
    }

    /**
     * Returns 64 random bits that depend on the arguments alone: the first two words of Philox4x32-10, with the seed as
     * its key. Give each draw its own counter. It is not fit for cryptography.
     */
    public static long randomLong(long seed, long counter) {
        int a = (int) counter;
        int b = (int) (counter >>> 32);
        int c = 0;
        int d = 0;
        for (int round = 0; round < 10; round++) {
            long first = (a & 0xffffffffL) * 0xd2511f53L;
            long second = (c & 0xffffffffL) * 0xcd9e8d57L;
            a = (int) (second >>> 32) ^ b ^ ((int) seed + round * 0x9e3779b9);
            b = (int) second;
            c = (int) (first >>> 32) ^ d ^ ((int) (seed >>> 32) + round * 0xbb67ae85);
            d = (int) first;
        }
        return ((long) a << 32) | (b & 0xffffffffL);
    }

    /** Returns a uniform number from 0 up to but not including 1, made from {@link #randomLong}. */
    public static float randomFloat(long seed, long counter) {
        return (float) (int) (randomLong(seed, counter) >>> 40) * 0x1p-24f;
    }

    /** Returns a uniform number from 0 up to but not including 1, made from {@link #randomLong}. */
    public static double randomDouble(long seed, long counter) {
        return (double) (randomLong(seed, counter) >>> 11) * 0x1p-53;
    }

    /** Returns a normal number with mean 0 and deviation 1, made from {@link #randomLong} by the Box-Muller method. */
    public static float randomGaussian(long seed, long counter) {
        long bits = randomLong(seed, counter);
        float aboveZero = (float) ((int) (bits >>> 33) | 1) * 0x1p-31f;
        float turns = (float) ((int) bits >>> 8) * 0x1p-24f;
        return sqrt(-2f * FloatMath.logOfNormal(aboveZero)) * FloatMath.cosOfTurns(turns);
    }
}
