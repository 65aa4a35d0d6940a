package dev.kiln.examples;

import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Device;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each example against the same sum on the JVM, at sizes that do not fill whole blocks. */
class ExamplesTest {
    private final Random random = new Random(6);
    private Device device;

    Device open() {
        return Kiln.device("host");
    }

    @BeforeEach
    void openDevice() {
        device = open();
    }

    @AfterEach
    void closeDevice() {
        if (device != null) {
            device.close();
        }
    }

    private float[] floats(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    @Test
    void saxpy() {
        float[] x = floats(1001);
        float[] y = floats(1001);
        float[] result = Saxpy.run(device, 1.7f, x, y);
        for (int i = 0; i < y.length; i++) {
            y[i] += 1.7f * x[i];
        }
        assertThat(result).containsExactly(y);
    }

    @Test
    void reduction() {
        float[] values = new float[600_001];
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            int small = random.nextInt(8); // Whole numbers add up exactly in any order.
            values[i] = small;
            sum += small;
        }
        assertThat(Reduction.run(device, values)).isEqualTo((float) sum);
    }

    @Test
    void prefixSum() {
        int[] values = random.ints(70_001).toArray();
        int[] result = PrefixSum.run(device, values);
        Arrays.parallelPrefix(values, Integer::sum);
        assertThat(result).isEqualTo(values);
    }

    @Test
    void histogram() {
        byte[] data = new byte[600_001];
        random.nextBytes(data);
        long[] counts = new long[Histogram.BINS];
        for (byte value : data) {
            counts[Byte.toUnsignedInt(value)]++;
        }
        assertThat(Histogram.run(device, data)).isEqualTo(counts);
    }

    @Test
    void matrixMultiply() {
        int n = 37;
        float[] a = floats(n * n);
        float[] b = floats(n * n);
        assertThat(MatrixMultiply.run(device, n, a, b)).containsExactly(product(n, n, n, a, b));
    }

    /** The sizes give whole tiles and edges, with rows that are aligned to 16 bytes and rows that are not. */
    @ParameterizedTest
    @CsvSource({"1, 1, 1", "128, 256, 64", "130, 132, 52", "257, 135, 49"})
    void fastMatrixMultiply(int m, int n, int k) {
        float[] a = floats(m * k);
        float[] b = floats(k * n);
        assertThat(FastMatrixMultiply.run(device, m, n, k, a, b)).isEqualTo(product(m, n, k, a, b));
    }

    /** The sizes are tiny, ragged with rows that are aligned to 16 bytes, and ragged with rows that are not. */
    @ParameterizedTest
    @CsvSource({"1, 1, 1", "130, 24, 72", "5, 259, 67"})
    void tileMultiply(int m, int n, int k) {
        new TileExamples(device).checkProduct(device.kernel(TileMultiply::multiply), m, n, k);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1, 1", "1, 130, 70, 128", "2, 3, 129, 21"})
    void attention(int heads, int queries, int keys, int size) {
        new TileExamples(device).checkAttention(device.kernel(Attention::attend), heads, queries, keys, size);
    }

    private static float[] product(int m, int n, int k, float[] a, float[] b) {
        float[] c = new float[m * n];
        for (int i = 0; i < c.length; i++) {
            for (int step = 0; step < k; step++) {
                c[i] = Math.fma(a[i / n * k + step], b[step * n + i % n], c[i]);
            }
        }
        return c;
    }

    /** Each group of the vector is whole numbers up to 127 times a power of two, or zeros, so Q8 holds it exactly. */
    @ParameterizedTest
    @CsvSource({"1, 32", "13, 1120"})
    void quantizedMultiply(int rows, int columns) {
        int group = QuantizedMultiply.GROUP;
        byte[] weights = new byte[rows * columns];
        random.nextBytes(weights);
        short[] scales = new short[weights.length / group];
        for (int i = 0; i < scales.length; i++) {
            scales[i] = Float.floatToFloat16(random.nextFloat());
        }
        float[] x = new float[columns];
        for (int i = 0; i < columns; i++) {
            x[i] = i / group == 2
                    ? 0
                    : Math.scalb(i % group == 5 ? -127f : random.nextInt(-127, 128), -7 - i / group % 3);
        }
        float[] expected = new float[rows];
        for (int i = 0; i < weights.length; i++) {
            expected[i / columns] += weights[i] * Float.float16ToFloat(scales[i / group]) * x[i % columns];
        }
        assertThat(QuantizedMultiply.run(device, weights, scales, x)).containsExactly(expected, within(0.01f));
    }

    @Test
    void nBody() {
        int count = 300;
        float[] bodies = floats(4 * count);
        float[] expected = new float[3 * count];
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                double square = NBody.SOFTENING;
                for (int axis = 0; axis < 3; axis++) {
                    square += Math.pow(bodies[4 * j + axis] - bodies[4 * i + axis], 2);
                }
                for (int axis = 0; axis < 3; axis++) {
                    double offset = bodies[4 * j + axis] - bodies[4 * i + axis];
                    expected[3 * i + axis] += (float) (offset * bodies[4 * j + 3] / Math.pow(square, 1.5));
                }
            }
        }
        assertThat(NBody.run(device, bodies)).containsExactly(expected, within(0.002f));
    }

    @Test
    void rayTracer() {
        int side = 23;
        float[] spheres = {0, 0, 8, 2, 1, 1, 5, 0.5f, -2, 1, 12, 3, 0, 0, -9, 1};
        float[] expected = new float[side * side];
        for (int pixel = 0; pixel < expected.length; pixel++) {
            expected[pixel] = FlatRayTracer.brightness(side, spheres, pixel);
        }
        assertThat(RayTracer.run(device, side, spheres))
                .isEqualTo(expected)
                .contains(0f)
                .isNotEqualTo(new float[side * side]);
    }

    @Test
    void monteCarlo() {
        var option = new MonteCarlo.Option(100, 100, 0.05f, 0.2f, 1);
        int paths = 200_001;
        double total = 0;
        for (long path = 0; path < paths; path++) {
            total += option.payoff(Gpu.randomGaussian(42, path));
        }
        assertThat(MonteCarlo.run(device, option, 42, paths))
                .isCloseTo(Math.exp(-0.05f) * total / paths, within(1e-10))
                .as("the Black-Scholes price")
                .isCloseTo(10.4506, within(0.1));
    }

    /** Whole coordinates add up exactly in any order. No point is nearest to the second centre. */
    @Test
    void kMeans() {
        double[] points = random.ints(2 * 5001, 0, 1000).asDoubleStream().toArray();
        double[] first = {0, 0, -5000, -5000, 10, 900, 500, 500, 510, 500};
        int rounds = 4;
        double[] centres = first.clone();
        for (int round = 0; round < rounds; round++) {
            moveCentres(points, centres);
        }
        assertThat(KMeans.run(device, points, first, rounds))
                .containsExactly(centres)
                .isNotEqualTo(first);
    }

    private static void moveCentres(double[] points, double[] centres) {
        double[] sums = new double[centres.length];
        int[] sizes = new int[centres.length / 2];
        for (int i = 0; i < points.length; i += 2) {
            double x = points[i];
            double y = points[i + 1];
            int nearest = IntStream.range(0, sizes.length)
                    .boxed()
                    .min(comparingDouble(c -> Math.hypot(x - centres[2 * c], y - centres[2 * c + 1])))
                    .orElseThrow();
            sums[2 * nearest] += x;
            sums[2 * nearest + 1] += y;
            sizes[nearest]++;
        }
        Arrays.setAll(centres, i -> sizes[i / 2] == 0 ? centres[i] : sums[i] / sizes[i / 2]);
    }

    @Test
    void blur() {
        int width = 45;
        int height = 19;
        int[] pixels = random.ints((long) width * height, 0, 1 << 24).toArray();
        int[] weights = {1, 4, 6, 4, 1};
        int[] expected = new int[pixels.length];
        for (int i = 0; i < pixels.length; i++) {
            for (int shift = 0; shift < 24; shift += 8) {
                int sum = 0;
                for (int tap = 0; tap < 25; tap++) {
                    int x = Math.clamp(i % width + tap % 5 - 2L, 0, width - 1);
                    int y = Math.clamp(i / width + tap / 5 - 2L, 0, height - 1);
                    sum += weights[tap % 5] * weights[tap / 5] * ((pixels[y * width + x] >> shift) & 0xff);
                }
                expected[i] |= (sum / 256) << shift;
            }
        }
        assertThat(Blur.run(device, width, height, pixels)).isEqualTo(expected);
    }
}
