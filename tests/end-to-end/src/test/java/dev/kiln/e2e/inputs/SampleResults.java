package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the samples must compute, on whichever device a subclass opens. */
abstract class SampleResults {
    private static final Grid ONE = Grid.blocks(1).withBlock(1);

    record Affine(byte tag, double scale, int offset) {}

    Device device;

    abstract Device open();

    Kernel kernel(Sample sample, String name) {
        return device.kernel(sample.module().withKernel(name));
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

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.MATCH_ANY,
            names = {"CLANG_22_SAVED", "CLANG_22_NVIDIA.*"})
    void newerIrSumsBlocks(Sample sample) {
        checkBlockSums(sample);
    }

    void checkBlockSums(Sample sample) {
        Buffer out = device.upload(new float[2]);
        Kernel kernel = kernel(sample, "block_sum");
        kernel.launch(Grid.blocks(2).withBlock(256), ramp(300, -1), out, 300);
        assertThat(out.toFloatArray())
                .containsExactly(
                        IntStream.range(0, 256).sum(), IntStream.range(256, 300).sum());
    }

    @Test
    void aTemplateThatMainLaunchesReduces() {
        Buffer total = device.upload(new float[1]);
        Kernel kernel = kernel(Sample.REDUCE, "reduce<float, 128>");
        kernel.launch(Grid.blocks(8).withBlock(128), ramp(1000, 1), total, 1000);
        assertThat(total.toFloatArray()).containsExactly(499_500);
        assertThat(kernel(Sample.REDUCE, "reduce").signature().symbol())
                .isEqualTo(kernel.signature().symbol());
        assertThat(kernel.maxThreadsPerBlock()).isEqualTo(128);
        assertThatThrownBy(() -> kernel.launch(ONE, device.upload(new int[1]), total, 1))
                .hasMessageContaining("ptr<f32>");
    }

    @Test
    void namingAnInstanceInstantiatesIt() {
        Buffer total = device.upload(new int[1]);
        Buffer x = device.upload(IntStream.range(0, 100).toArray());
        kernel(Sample.REDUCE_INTS, Sample.INSTANCE_FOR_INTS)
                .launch(Grid.blocks(2).withBlock(64), x, total, 100);
        assertThat(total.toIntArray()).containsExactly(4950);
    }

    @Test
    void hipSourceUsesTheStandardLibrary() {
        Buffer x = device.upload(new float[] {-1, 2, 50});
        kernel(Sample.STANDARD_LIBRARY, "clip<float>").launch(Grid.blocks(1).withBlock(3), x, 8f);
        assertThat(x.toFloatArray()).containsExactly(2, 4, 6);
    }

    @Test
    void structsVectorsHalvesAndEveryKindOfMemory() {
        Buffer out = device.upload(new double[8]);
        Buffer halves = device.allocate(ElementType.F16, 8);
        kernel(Sample.LANGUAGE, "memory")
                .launch(
                        Grid.blocks(1).withBlock(8).withSharedBytes(32),
                        new Affine((byte) 1, 0.5, 100),
                        ramp(32, 1),
                        out,
                        halves);
        int[] table = {2, 3, 5, 7};
        for (int t = 0; t < 8; t++) {
            assertThat(out.toDoubleArray()[t]).isEqualTo((8 * (7 - t) + 3) * 0.5 + 100 + table[t % 4] + 40);
            assertThat(Float.float16ToFloat(halves.toShortArray()[t])).isEqualTo((4 * t + 1) * 2 + 1.5f);
        }
    }

    @Test
    void atomics() {
        Buffer signed = device.upload(new int[] {0, 0, 0, 0, 0, 0, 0, 0, -1, 0});
        Buffer unsigned = device.upload(new int[3]);
        Buffer wide = device.upload(new long[1]);
        Buffer real = device.upload(new double[1]);
        kernel(Sample.LANGUAGE, "atomics").launch(Grid.blocks(1).withBlock(64), signed, unsigned, wide, real);
        assertThat(signed.toIntArray()).containsExactly(128, -64, -63, 63, 255, 1, 9, 1, 0, 4);
        assertThat(unsigned.toIntArray()).containsExactly(4, 6, Integer.MIN_VALUE);
        assertThat(wide.toLongArray()).containsExactly(64L << 32);
        assertThat(real.toDoubleArray()).containsExactly(32);
    }

    @Test
    void shufflesAndVotes() {
        Buffer out = device.upload(new long[1280]);
        kernel(Sample.LANGUAGE, "lanes").launch(Grid.blocks(1).withBlock(128), out);
        int size = device.info().subgroupSize();
        for (int t = 0; t < 128; t++) {
            assertThat(out.slice(10L * t, 10).toLongArray())
                    .as("thread %d", t)
                    .containsExactly(
                            size,
                            t / 16 * 16 + 3,
                            t % size < 2 ? t : t - 2,
                            2L * (t % 8 == 7 ? t : t + 1) + 1,
                            (long) (t ^ 1) << 40,
                            size / 4,
                            (t < size ? 1 : 0) + (t < 64 ? 2 : 0),
                            43,
                            1,
                            t % size + 4 < size ? t + 4 : t);
        }
    }

    @Test
    void groupsBrainFloatsAndObjects() {
        Buffer out = device.upload(new int[6 * 32]);
        kernel(Sample.LANGUAGE, "extras").launch(Grid.blocks(1).withBlock(16, 2), out);
        for (int t = 0; t < 32; t++) {
            assertThat(out.slice(6L * t, 6).toIntArray())
                    .as("thread %d", t)
                    .containsExactly(
                            t / 8 * 108 + 1, 0xaa, 0xf << (t / 4 * 4), 496, 256 + 2 * (int) Math.rint(t / 2.0), 4);
        }
    }

    @Test
    void mathAgreesWithTheJvm() {
        double x = 0.75;
        double[] exact = {
            Math.sin(x),
            Math.cos(x),
            Math.tan(x),
            Math.asin(x),
            Math.atan2(x, 2),
            Math.tanh(x),
            Math.exp(x),
            Math.log(x),
            Math.log10(x),
            x * x * x,
            Math.sqrt(x),
            1 / Math.sqrt(x),
            Math.cbrt(x),
            Math.expm1(x),
            Math.log1p(x),
            Math.hypot(x, x),
            2,
            3,
            x * x + x,
            6,
            0.75,
            3,
            0,
            6,
            x,
            x,
            x,
            0.7111556336535151
        };
        Buffer single = device.upload(new float[exact.length]);
        Buffer twice = device.upload(new double[exact.length]);
        Buffer fast = device.upload(new float[7]);
        Buffer bits = device.upload(new int[9]);
        kernel(Sample.LANGUAGE, "math").launch(ONE, (float) x, single, twice, fast, bits);
        assertThat(twice.toDoubleArray()).containsExactly(exact, within(1e-14));
        assertThat(widen(single)).containsExactly(exact, within(1e-6));
        assertThat(widen(fast))
                .containsExactly(new double[] {exact[6], exact[7], exact[0], exact[1], x * x, x / 2, 1}, within(1e-5));
        assertThat(bits.toIntArray())
                .containsExactly(
                        2,
                        28,
                        3,
                        Integer.reverse(12),
                        -12 << 8,
                        2,
                        Integer.MAX_VALUE,
                        Float.floatToIntBits(0.75f),
                        0x0c070c07);
    }

    @Test
    void mlirGeluTakesPlainBuffers() {
        Buffer y = device.upload(new float[600]);
        kernel(Sample.GELU, "gelu").launch(Grid.blocks(2).withBlock(512), 600L, ramp(600, 0.01f), y);
        double[] expected = IntStream.range(0, 600)
                .mapToDouble(i -> i * 0.01f)
                .map(v -> v * Math.exp(Math.tanh(v)))
                .toArray();
        assertThat(widen(y)).containsExactly(expected, within(1e-4));
    }

    @Test
    void mlirModulesKeepTheirOwnSymbols() {
        Buffer x = device.upload(new float[] {4});
        kernel(Sample.DIALECTS, "first::apply").launch(ONE, x);
        kernel(Sample.DIALECTS, "second::apply").launch(ONE, x);
        assertThat(x.toFloatArray()[0]).isCloseTo((float) Math.exp(2), within(1e-5f));
        Buffer indices = device.upload(new int[4]);
        kernel(Sample.DIALECTS, "main_kernel").launch(Grid.blocks(1).withBlock(4), indices);
        assertThat(indices.toIntArray()).containsExactly(0, 1, 2, 3);
    }

    @Test
    void mlirWorkgroupMemoryAndShuffles() {
        Buffer x = ramp(64, 1);
        Buffer ids = device.upload(new long[64]);
        kernel(Sample.DIALECTS, "exchange").launch(Grid.blocks(1).withBlock(64), x, ids);
        for (int t = 0; t < 64; t++) {
            int sum = t < 32
                    ? IntStream.range(32, 64).sum()
                    : IntStream.range(0, 32).sum();
            assertThat(x.toFloatArray()[t]).isEqualTo(sum + 63 - (t % 32 == 0 ? t : t - 1));
            assertThat(ids.toLongArray()[t]).isEqualTo(t + 64);
        }
        Buffer y = ramp(64, 1);
        kernel(Sample.DIALECTS, "dynamic").launch(Grid.blocks(1).withBlock(64).withSharedBytes(256), y);
        assertThat(y.toFloatArray()).containsOnly(2016 + 63);
    }

    /** Both samples contend for a word, and then sum and shuffle in a branch and in a loop, in a block of 50. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ANY, names = "LANES.*")
    void maskFreeShufflesSpanTheLanesOnTheSamePath(Sample sample) {
        Buffer count = device.upload(new int[1]);
        Buffer out = device.upload(new int[3 * 50]);
        kernel(sample, "lanes").launch(Grid.blocks(1).withBlock(50), count, out);
        assertThat(count.toIntArray()).containsExactly(50);
        int width = sample == Sample.LANES_MLIR && !device.info().driver().equals("hip")
                ? 32
                : device.info().subgroupSize();
        int[] results = out.toIntArray();
        for (int t = 0; t < 50; t++) {
            int first = t / width * width;
            int end = Math.min(first + width, 50);
            int total = IntStream.range(first, end).sum();
            int thirds =
                    IntStream.range(first, end).filter(lane -> lane % 3 == 0).sum();
            int fromAbove = 0;
            for (int round = 0; round < t % 4; round++) {
                fromAbove += t + 1 < end && round < (t + 1) % 4 ? t + 1 : t;
            }
            assertThat(Arrays.copyOfRange(results, 3 * t, 3 * t + 3))
                    .as("thread %d", t)
                    .containsExactly(total, t % 3 == 0 ? thirds : 0, fromAbove);
        }
    }

    @Test
    void aBallotBeforeABreakBelongsToItsRound() {
        Buffer peers = device.upload(new int[20]);
        kernel(Sample.LANES_CPP, "match").launch(Grid.blocks(1).withBlock(20), peers);
        assertThat(peers.toIntArray())
                .containsExactly(
                        IntStream.range(0, 20).map(t -> 0x11111 << (t % 4)).toArray());
    }

    @Test
    void mlirVectors() {
        Buffer out = device.upload(new float[6]);
        kernel(Sample.DIALECTS, "vectors").launch(ONE, ramp(8, -1).reshape(2, 4), out.slice(0, 5));
        assertThat(out.toFloatArray()).containsExactly(-28, -60, 4, 5, 6, 0);
    }

    Buffer ramp(int length, float step) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = i * step;
        }
        return device.upload(values);
    }

    static double[] widen(Buffer buffer) {
        float[] values = buffer.toFloatArray();
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }
}
