package dev.kiln.e2e.javakernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.javakernels.random.Batch;
import dev.kiln.e2e.javakernels.random.RandomSource;
import dev.kiln.examples.Saxpy;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be seen of Java kernels on the GPU targets with no GPU, and the debug print on the host. */
class OtherTargetsTest {
    static KernelModule method(Class<?> owner, String name) {
        return KernelModule.ofMethod(Arrays.stream(owner.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow());
    }

    /** Skips the test if it asks for a cubin and there is no toolkit. */
    static CompileOptions options(String target, Format format) {
        var options = CompileOptions.defaults().withFormat(format);
        return target.startsWith("sm_") && format == Format.BINARY ? options.withToolkit(Needs.cudaToolkit()) : options;
    }

    static GpuObject compile(KernelModule module, String target, Format format) {
        return Kiln.compiler()
                .compile(module, TargetAttribute.parse(target), options(target, format))
                .objects()
                .getFirst();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100"})
    void saxpyCompilesForAmd(String chip) {
        assertThat(compile(method(Saxpy.class, "saxpy"), chip, Format.BINARY).kernels())
                .singleElement()
                .hasToString("dev.kiln.examples.Saxpy#saxpy(f32, readonly array<f32>, array<f32>, fault)");
    }

    @ParameterizedTest
    @CsvSource({
        "sm_90, chain, ld.relaxed.gpu",
        "sm_90, chain, st.relaxed.gpu",
        "sm_60, chain, ld.volatile",
        "sm_90, matches, match.any.sync.b64",
        "sm_60, matches, shfl.sync",
        "sm_90, trade, bar.warp.sync",
        "gfx942, chain, sc1",
        "gfx1100, matches, ds_bpermute",
        "gfx942, trade, ds_read"
    })
    void anExchangeUsesTheChipsInstruction(String chip, String kernel, String instruction) {
        assertThat(compile(method(ExchangeTest.class, kernel), chip, Format.ASSEMBLY)
                        .bytes())
                .asString()
                .contains(instruction);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100", "sm_75"})
    void everyFeatureCompilesWithNoVendorLibrary(String chip) {
        for (var module : List.of(
                method(ArithmeticTest.class, "floatsKernel"),
                method(ArithmeticTest.class, "doublesKernel"),
                method(MathTest.class, "singleKernel"),
                method(LanguageTest.class, "arraysKernel"),
                method(LanguageTest.class, "listsAndPatternsKernel"),
                method(LanguageTest.class, "echo"),
                method(CooperationTest.class, "atomics"),
                method(CooperationTest.class, "subgroup"),
                method(FaultsTest.class, "waitForTheFailedThread"))) {
            var linked = new StringBuilder();
            var options = CompileOptions.defaults()
                    .withFormat(Format.ASSEMBLY)
                    .withStageListener(Stage.LINKED, (_, _, text) -> linked.append(text));
            assertThat(Kiln.compiler()
                            .compile(module, TargetAttribute.parse(chip), options)
                            .objects()
                            .getFirst()
                            .kernels())
                    .hasSize(1);
            assertThat(linked).contains("define").doesNotContain("__nv_", "__ocml_");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100", "sm_90"})
    void randomObjectsCompile(String chip, @TempDir Path scratch) {
        var programs = LongStream.of(2, 11, 15, 23).mapToObj(RandomSource::generate);
        try (var batch = new Batch(programs.toList(), scratch)) {
            assertThat(compile(KernelModule.ofMethod(batch.kernel()), chip, Format.BINARY)
                            .kernels())
                    .hasSize(1);
        }
    }

    static void copy(float[] x, float[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            y[i] = x[i];
        }
    }

    @Test
    void aGuardAndOneCheckOfAnIndexLeaveNoOtherCheck() {
        assertThat(new String(
                        compile(method(OtherTargetsTest.class, "copy"), "sm_90", Format.ASSEMBLY)
                                .bytes(),
                        UTF_8))
                .containsOnlyOnce(".cas.");
    }

    static void waves(double[] x) {
        x[0] = Math.sin(x[1]) + Math.cos(x[2]) + Math.tan(x[3]);
    }

    @Test
    void sinesShareOneCopyOfTheReductionOfHugeAngles() {
        String ptx = new String(
                compile(method(OtherTargetsTest.class, "waves"), "sm_90", Format.ASSEMBLY)
                        .bytes(),
                UTF_8);
        assertThat(ptx.lines().filter(line -> line.contains(".func")))
                .isNotEmpty()
                .anyMatch(line -> line.contains("kernel_rem_pio2"));
        assertThat(compile(method(OtherTargetsTest.class, "waves"), "gfx942", Format.BINARY)
                        .kernels())
                .hasSize(1);
    }

    @Test
    void onlyFastFusesAMultiplyAndAnAdd() {
        var saxpy = method(Saxpy.class, "saxpy");
        assertThat(new String(compile(saxpy, "sm_90", Format.ASSEMBLY).bytes(), UTF_8))
                .contains("mul.rn.f32", "add.rn.f32")
                .doesNotContain("fma", "ftz");
        assertThat(new String(compile(saxpy, "sm_90,fast", Format.ASSEMBLY).bytes(), UTF_8))
                .contains("fma.rn");
    }

    @Test
    void aSourceFileMayHaveAMainThatLaunchesItsKernel() {
        var source = KernelModule.of("java", "Launcher.java", """
                class Launcher {
                    static void fill(int[] out) { out[dev.kiln.gpu.Gpu.globalIdX()] = 1; }
                    public static void main(String[] args) { dev.kiln.Kiln.defaultDevice().kernel(Launcher::fill); }
                }""");
        assertThat(compile(source, "sm_90", Format.ASSEMBLY).kernels())
                .singleElement()
                .hasToString("Launcher#fill(array<i32>, fault)");
    }

    static void print(int n, float x) {
        Gpu.printf("%3d|%x|%.2f|%s|%b|%c|%s 100%%%n", n, -1L, x, n > 0 ? "yes" : "no", x > 0, 'k', (short) n);
        Gpu.printf("%x %o %d %c%n", (byte) -n, (short) -n, (byte) -n, (char) (1000 * n));
    }

    @Test
    void theDebugPrintFormatsAsJavaDoes() {
        PrintStream original = System.out;
        var output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true, UTF_8));
        try (var device = Kiln.device("host")) {
            device.kernel(OtherTargetsTest::print).launch(Grid.blocks(1).withBlock(1), 7, 1.5f);
            device.synchronize();
        } finally {
            System.setOut(original);
        }
        assertThat(output.toString(UTF_8)).isEqualTo("  7|ffffffffffffffff|1.50|yes|true|k|7 100%\nf9 177771 -7 ?\n");
    }
}
