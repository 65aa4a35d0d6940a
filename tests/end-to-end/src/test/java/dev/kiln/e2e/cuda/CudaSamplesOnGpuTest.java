package dev.kiln.e2e.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.testing.Needs;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("gpu")
class CudaSamplesOnGpuTest {
    private final Random random = new Random(1);
    private Device device;

    @BeforeEach
    void open() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        device = Kiln.device("cuda");
    }

    @AfterEach
    void close() {
        if (device != null) {
            device.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "nvcc"})
    void tensorCoresMultiply(String route) {
        int k = 48;
        int[] a = random.ints(16L * k, -8, 9).toArray();
        int[] b = random.ints(k * 16L, -8, 9).toArray();
        float[] expected = new float[16 * 16];
        for (int i = 0; i < expected.length; i++) {
            for (int j = 0; j < k; j++) {
                expected[i] += a[i / 16 * k + j] * b[j * 16 + i % 16];
            }
        }
        Buffer c = device.upload(new float[16 * 16]);

        device.kernel(code(CudaSample.WMMA, route), "multiply").launch(oneBlock(32), halves(a), halves(b), c, k);

        assertThat(c.toFloatArray()).containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "nvcc"})
    void cubScansEachBlock(String route) {
        int[] numbers = random.ints(2 * 512, -1000, 1000).toArray();
        Buffer data = device.upload(numbers);

        device.kernel(code(CudaSample.SCAN, route), "scan<int, 128>")
                .launch(Grid.blocks(2).withBlock(128), data);

        Arrays.parallelPrefix(numbers, 0, 512, Integer::sum);
        Arrays.parallelPrefix(numbers, 512, 1024, Integer::sum);
        assertThat(data.toIntArray()).containsExactly(numbers);
    }

    @Test
    void theLibrariesComputeWhatTheyDoUnderNvcc() {
        List<int[]> draws = new ArrayList<>();
        for (String route : List.of("auto", "nvcc")) {
            Buffer drawn = device.upload(new int[32]);
            Buffer sums = device.upload(new int[32]);
            Buffer total = device.upload(new int[1]);
            device.kernel(code(CudaSample.LIBRARIES, route), "draw").launch(oneBlock(32), drawn, sums, total);

            int[] expected = drawn.toIntArray();
            Arrays.parallelPrefix(expected, Integer::sum);
            assertThat(sums.toIntArray()).containsExactly(expected);
            assertThat(total.toIntArray()[0]).isEqualTo(expected[31]).isPositive();
            draws.add(drawn.toIntArray());
        }
        assertThat(draws.getFirst()).containsExactly(draws.getLast());
    }

    @Test
    void nvccsKernelsAreLaunchedByTheirSourceNames() {
        GpuBinary code = code(CudaSample.BARRIER, "auto");
        Buffer floats = device.upload(new float[] {1, 2, 3});
        Buffer longs = device.upload(new long[] {1, 2, 3});
        Buffer ints = device.upload(new int[] {1, 2, 3});

        device.kernel(code, "rows::reverse<float>").launch(oneBlock(3), floats, 0.5f);
        device.kernel(code, "reverseLongs").launch(oneBlock(3), longs, true, 1L << 40);
        device.kernel(code, "reverseInts").launch(oneBlock(3), ints);

        assertThat(floats.toFloatArray()).containsExactly(3.5f, 2.5f, 1.5f);
        assertThat(longs.toLongArray()).containsExactly((1L << 40) - 3, (1L << 40) - 2, (1L << 40) - 1);
        assertThat(ints.toIntArray()).containsExactly(3, 2, 1);
    }

    private static GpuBinary code(CudaSample sample, String route) {
        return sample.prebuilt(route).filter(Files::exists).map(GpuBinary::read).orElseGet(() -> sample.compile(route));
    }

    private static Grid oneBlock(int threads) {
        return Grid.blocks(1).withBlock(threads);
    }

    private Buffer halves(int[] values) {
        short[] bits = new short[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Float.floatToFloat16((float) values[i]);
        }
        return device.upload(bits).as(ElementType.F16);
    }
}
