package dev.kiln.e2e.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.target.ElementType;
import dev.kiln.tile.Matrices;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines and tiles need nothing of a plug-in. */
class LibrariesTest {
    private static final String STYLE = "kiln.test.parallelStyle";

    /** The second form is the one that a GPU gets. */
    @ParameterizedTest
    @ValueSource(strings = {"SERIAL", "TILES"})
    void pipelinesAgreeWithStreams(String style) {
        int[] values = new Random(19).ints(40_003).toArray();
        System.setProperty(STYLE, style);
        try (Device device = Opencl.open();
                Buffer x = device.upload(values)) {
            assertThat(Parallel.ints(x)
                            .filter(v -> v > 0)
                            .mapToLong(v -> 3L * v)
                            .sum())
                    .isEqualTo(IntStream.of(values)
                            .filter(v -> v > 0)
                            .mapToLong(v -> 3L * v)
                            .sum());
            assertThat(Parallel.ints(x).sorted().toArray())
                    .isEqualTo(IntStream.of(values).sorted().toArray());
            Arrays.parallelPrefix(values, Math::max);
            assertThat(Parallel.ints(x).scan(Integer.MIN_VALUE, Math::max).toArray())
                    .isEqualTo(values);
        } finally {
            System.clearProperty(STYLE);
        }
    }

    /** Small whole numbers are exact in bf16, and so are their sums in a float. */
    @Test
    void aProductOfTilesIsExact() {
        var random = new Random(19);
        float[] a = new float[70 * 90];
        float[] b = new float[90 * 50];
        for (float[] factor : List.of(a, b)) {
            IntStream.range(0, factor.length).forEach(i -> factor[i] = random.nextInt(17) - 8);
        }
        float[] expected = new float[70 * 50];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < 90; k++) {
                expected[i] += a[i / 50 * 90 + k] * b[k * 50 + i % 50];
            }
        }
        try (Device device = Opencl.open();
                Buffer left = device.allocate(ElementType.BF16, 70, 90).copyFrom(a);
                Buffer right = device.allocate(ElementType.BF16, 90, 50).copyFrom(b);
                Buffer product = device.allocate(ElementType.F32, 70, 50)) {
            Matrices.multiply(left, right, product);
            assertThat(product.toFloatArray()).isEqualTo(expected);
        }
    }
}
