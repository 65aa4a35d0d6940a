package dev.kiln.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other compilers' IR, in each form of NVIDIA code, gives the right numbers on a real GPU. */
@Tag("gpu")
class NvidiaCodeGpuTest {
    private static final int N = 1000;
    private static final CompileOptions UNCACHED = CompileOptions.defaults().withCache(false);

    private Device device;

    @BeforeEach
    void open() {
        device = NvidiaGpu.open();
    }

    @AfterEach
    void close() {
        if (device != null) {
            device.close();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "own, ptx, auto",
        "own, cubin, nvjitlink",
        "own, cubin, ptxas",
        "own, cubin, driver",
        "sm_75, fatbin, auto",
        "own, fatbin, driver"
    })
    void everyFormGivesTheRightNumbers(String chip, String format, String assembler) {
        TargetAttribute target = chip.equals("own") ? device.target() : TargetAttribute.parse(chip);
        CompileOptions options = UNCACHED.withFormat(Format.parse(format)).withAssembler(assembler);

        Kernel gelu = device.kernel(Kiln.compiler().compile(gelu(), target, options));
        Kernel blockSum = device.kernel(Kiln.compiler().compile(input("clang20-block-sum.ll"), target, options));

        assertThat(gelu.object().format()).isEqualTo(options.format());
        if (!assembler.equals("auto")) {
            assertThat(gelu.object().properties()).containsEntry(GpuObject.ASSEMBLER, assembler);
        }
        checkGelu(gelu);
        checkBlockSum(blockSum);
    }

    @Test
    void aCubinForAnotherGpuIsRefusedWithBothArchitectures() {
        String own = device.target().chip();
        String other = own.equals("sm_75") ? "sm_90" : "sm_75";
        GpuBinary cubin = Kiln.compiler()
                .compile(
                        input("clang20-block-sum.ll"),
                        TargetAttribute.parse(other),
                        UNCACHED.withFormat(Format.BINARY));

        assertThatThrownBy(() -> device.kernel(cubin))
                .isInstanceOf(KilnException.class)
                .hasMessageContainingAll(own, other);
    }

    @Test
    void oneBinaryForFiveTargetsRuns() {
        // A machine that cannot link for AMD is given a file that was compiled elsewhere.
        String prebuilt = System.getProperty("kiln.test.fiveTargets");
        List<TargetAttribute> targets = Stream.of("sm_90", "gfx90a:xnack+", "gfx942", "gfx1100", "gfx1201")
                .map(TargetAttribute::parse)
                .toList();
        GpuBinary binary = prebuilt != null
                ? GpuBinary.read(Path.of(prebuilt))
                : GpuBinary.fromBytes(Kiln.compiler()
                        .compile(input("portable-block-sum.ll"), targets, UNCACHED)
                        .toBytes());

        assertThat(binary.objects()).hasSize(5);
        checkBlockSum(device.kernel(binary));
    }

    @Test
    void newerClangsIrRuns() {
        checkBlockSum(device.kernel(input("clang22-block-sum.ll")));
    }

    @Test
    void tritonsSoftmaxRuns() {
        int rows = 5;
        int columns = 192;
        float[] values = random(rows * columns);
        try (var x = device.upload(values);
                var y = device.allocate(ElementType.F32, values.length).fill(-1.0);
                var unusedScratch = device.allocate(ElementType.I8, 1)) {
            Grid grid = Grid.blocks(rows).withBlock(128).withSharedBytes(16);
            device.kernel(input("triton-softmax.ll")).launch(grid, x, y, columns, unusedScratch, unusedScratch);

            float[] expected = new float[values.length];
            for (int i = 0; i < values.length; i++) {
                int start = i - i % columns;
                double sum = IntStream.range(start, start + columns)
                        .mapToDouble(j -> Math.exp(values[j]))
                        .sum();
                expected[i] = (float) (Math.exp(values[i]) / sum);
            }
            assertThat(y.toFloatArray()).containsExactly(expected, within(1e-6f));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptx", "cubin", "fatbin"})
    void finishedCodeRunsWithItsArgumentsChecked(String extension, @TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("sum." + extension), blockSumAs(Format.parse(extension)));

        Kernel kernel = device.kernel(KernelModule.read(file));

        checkBlockSum(kernel);
        assertThatThrownBy(() -> kernel.launch(Grid.blocks(1), 1)).hasMessageContaining("takes 3 arguments");
    }

    @Test
    void ptxThatIsTooNewNamesBothVersions() {
        String ptx = new String(blockSumAs(Format.ASSEMBLY), US_ASCII).replaceFirst("\\.version \\S+", ".version 19.9");

        assertThatThrownBy(() -> device.kernel(KernelModule.of("ptx", "future.ptx", ptx)))
                .isInstanceOf(KilnException.class)
                .hasMessageContaining("19.9")
                .message()
                .containsPattern("up to \\d+\\.\\d");
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 64})
    void anAlignedStructArrivesWhole(int alignment) {
        String ptx = """
                .version 7.0
                .target sm_75
                .address_size 64
                .visible .entry last(.param .u64 out, .param .align %d .b8 wide[64]) {
                  .reg .b64 p, v;
                  ld.param.u64 p, [out];
                  ld.param.u64 v, [wide+56];
                  st.u64 [p], v;
                  ret;
                }
                """.formatted(alignment);
        try (var out = device.allocate(ElementType.I64, 1)) {
            byte[] wide = new byte[64];
            wide[56] = 8;
            device.kernel(KernelModule.of("ptx", "last.ptx", ptx)).launch(Grid.blocks(1), out, wide);

            assertThat(out.toLongArray()).containsExactly(8);
        }
    }

    @Test
    void aMemRefArrivesWholeBesideAnAlignedStruct() {
        String ir = """
                define ptx_kernel void @sum(ptr %allocated, ptr %out, i64 %offset, i64 %size, i64 %stride,
                                            ptr byval([8 x i64]) align 64 %wide) {
                  %last = getelementptr i64, ptr %wide, i64 7
                  %value = load i64, ptr %last
                  %sum = add i64 %value, %size
                  store i64 %sum, ptr %out
                  ret void
                }
                """;
        var module = KernelModule.of("ll", "sum.ll", ir).withSignature("memref<?xi64>, bytes<64, 64>");
        try (var out = device.allocate(ElementType.I64, 3).fill(0)) {
            byte[] wide = new byte[64];
            wide[56] = 8;
            device.kernel(module).launch(Grid.blocks(1), out, wide);

            assertThat(out.toLongArray()).containsExactly(11, 0, 0);
        }
    }

    private byte[] blockSumAs(Format format) {
        return Kiln.compiler()
                .compile(input("clang20-block-sum.ll"), device.target(), UNCACHED.withFormat(format))
                .objects()
                .getFirst()
                .bytes();
    }

    private void checkGelu(Kernel kernel) {
        float[] values = random(N);
        float[] expected = new float[N];
        for (int i = 0; i < N; i++) {
            expected[i] = (float) (values[i] * Math.exp(Math.tanh(values[i])));
        }
        try (var x = device.upload(values);
                var y = device.allocate(ElementType.F32, N).fill(-1.0)) {
            kernel.launch(Grid.blocks(4).withBlock(256), (long) N, x, y);

            assertThat(y.toFloatArray()).containsExactly(expected, within(1e-5f));
        }
    }

    private void checkBlockSum(Kernel kernel) {
        float[] values = random(N);
        float[] expected = new float[4];
        for (int i = 0; i < N; i++) {
            expected[i / 256] += Math.abs(values[i]);
        }
        try (var x = device.upload(values);
                var sums = device.allocate(ElementType.F32, 4).fill(-1.0)) {
            kernel.launch(Grid.blocks(4).withBlock(256), x, sums, N);

            assertThat(sums.toFloatArray()).containsExactly(expected);
        }
    }

    /** Returns multiples of 1/64 between -3 and 3, whose sums are exact in any order. */
    private static float[] random(int length) {
        var random = new Random(length);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextInt(-192, 192) / 64f;
        }
        return values;
    }

    private static KernelModule gelu() {
        return input("mlir22-gelu.ll").withSignature("i64, memref<?xf32>, memref<?xf32>");
    }

    private static KernelModule input(String name) {
        return KernelModule.of("ll", name, Inputs.bytes(name));
    }
}
