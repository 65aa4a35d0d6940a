package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.gpu.BFloat16;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.Random;

/** Checks the kernels that have tiles against double precision, on random data. */
final class TileExamples {
    /** The most by which rounding to bf16 changes a number, as a part of it. */
    private static final double ROUNDING = 0x1p-8;

    private final Random random = new Random(18);
    private final Device device;

    TileExamples(Device device) {
        this.device = device;
    }

    private float[] gaussians(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = BFloat16.of((float) random.nextGaussian()).toFloat();
        }
        return values;
    }

    void checkProduct(Kernel multiply, int m, int n, int k) {
        float[] left = gaussians(m * k);
        float[] right = gaussians(k * n);
        try (var a = device.upload(ElementType.BF16, left);
                var b = device.upload(ElementType.BF16, right);
                var c = device.allocate(ElementType.BF16, m, n).fill(Double.NaN)) {
            multiply.launch(TileMultiply.grid(m, n), a.reshape(m, k), b.reshape(k, n), c);
            float[] actual = c.toFloatArray();
            for (int i = 0; i < actual.length; i++) {
                double sum = 0;
                double size = 0;
                for (int step = 0; step < k; step++) {
                    double term = (double) left[i / n * k + step] * right[step * n + i % n];
                    sum += term;
                    size += Math.abs(term);
                }
                assertThat((double) actual[i])
                        .isCloseTo(sum, within(ROUNDING * Math.abs(sum) + (k + 1) * 0x1p-23 * size));
            }
        }
    }

    /** The weights are rounded before they multiply the values, and then the result is. */
    void checkAttention(Kernel attend, int heads, int queries, int keys, int size) {
        float[] q = gaussians(heads * queries * size);
        float[] k = gaussians(heads * keys * size);
        float[] v = gaussians(heads * keys * size);
        try (var qs = device.upload(ElementType.BF16, q);
                var ks = device.upload(ElementType.BF16, k);
                var vs = device.upload(ElementType.BF16, v);
                var out =
                        device.allocate(ElementType.BF16, heads, queries, size).fill(Double.NaN)) {
            attend.launch(
                    Attention.grid(heads, queries),
                    qs.reshape(heads, queries, size),
                    ks.reshape(heads, keys, size),
                    vs.reshape(heads, keys, size),
                    out);
            float[] actual = out.toFloatArray();
            for (int query = 0; query < heads * queries; query++) {
                int first = query / queries * keys;
                double[] weights = new double[keys];
                for (int key = 0; key < keys; key++) {
                    for (int i = 0; i < size; i++) {
                        weights[key] += (double) q[query * size + i] * k[(first + key) * size + i];
                    }
                    weights[key] = Math.exp(weights[key] / Math.sqrt(size));
                }
                double total = Arrays.stream(weights).sum();
                for (int i = 0; i < size; i++) {
                    double mean = 0;
                    double spread = 0;
                    for (int key = 0; key < keys; key++) {
                        mean += weights[key] / total * v[(first + key) * size + i];
                        spread += weights[key] / total * Math.abs(v[(first + key) * size + i]);
                    }
                    assertThat((double) actual[query * size + i])
                            .isCloseTo(mean, within(ROUNDING * (Math.abs(mean) + spread)));
                }
            }
        }
    }
}
