package dev.kiln.e2e.javakernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kiln.Kiln;
import dev.kiln.examples.FastMatrixMultiply;
import dev.kiln.examples.FlatRayTracer;
import dev.kiln.examples.QuantizedMultiply;
import dev.kiln.examples.RayTracer;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The code that GPUs get for what is there for speed, with checks on. */
class TunedCodeTest {
    private static final CompileOptions ASSEMBLY = CompileOptions.defaults().withFormat(Format.ASSEMBLY);

    private static GpuBinary compile(Class<?> owner, String name, String chip, CompileOptions options) {
        return Kiln.compiler().compile(OtherTargetsTest.method(owner, name), TargetAttribute.parse(chip), options);
    }

    private static String assembly(Class<?> owner, String name, String chip) {
        return new String(
                compile(owner, name, chip, ASSEMBLY).objects().getFirst().bytes(), UTF_8);
    }

    private static long count(String text, String pattern) {
        return Pattern.compile(pattern).matcher(text).results().count();
    }

    @Nested
    class WithTheHostsOwnPipeline extends TuningTest {
        @Override
        Kernel tuned(KernelModule module) {
            return device.kernel(module);
        }
    }

    @Test
    void adjacentElementsAreOneAccessIfTheirArrayIsAligned() {
        assertThat(assembly(TuningTest.class, "adjacent", "sm_90"))
                .containsOnlyOnce("ld.global.v4")
                .containsOnlyOnce("st.global.v4")
                .contains("ld.global.u32");
        assertThat(assembly(TuningTest.class, "adjacent", "gfx942")).contains("load_dwordx4", "store_dwordx4");
    }

    @ParameterizedTest
    @CsvSource({
        "sm_90, dp4a.s32",
        "gfx906, v_dot4",
        "gfx942, v_dot4",
        "gfx1030, v_dot4",
        "gfx1100, v_dot4",
        "gfx1201, v_dot4"
    })
    void aDotProductOfBytesIsOneInstructionHoweverItIsWritten(String chip, String instruction) {
        assertThat(count(assembly(TuningTest.class, "dots", chip), instruction)).isGreaterThanOrEqualTo(5);
    }

    @Test
    void aChipWithNoDotProductMultiplies() {
        assertThat(assembly(TuningTest.class, "dots", "sm_60")).doesNotContain("dp4a");
        assertThat(assembly(TuningTest.class, "dots", "gfx900")).doesNotContain("v_dot");
    }

    @Test
    void anArrayThatALargeHelperGetsTwiceStaysInRegisters() {
        assertThat(assembly(TuningTest.class, "triangles", "sm_90")).doesNotContain(".local", "churn");
    }

    @Test
    void arraysThatAreCarriedRoundALoopOrSwappedStayInRegisters() {
        assertThat(assembly(TuningTest.class, "carried", "sm_90")).doesNotContain(".local");
        assertThat(assembly(TuningTest.class, "carried", "gfx942")).contains(".private_segment_fixed_size: 0");
    }

    static int element(IntView view, long index) {
        return view.get(index);
    }

    static void rowOfAView(IntView from, long first, int[] to) {
        int[] row = new int[16];
        for (int i = 0; i < row.length; i++) row[i] = element(from, first + 32L * i);
        Gpu.barrier();
        int hash = 0;
        for (int value : row) hash = 31 * hash + value;
        to[0] = hash;
    }

    @Test
    void theChecksOfARowOfAViewAreATestOfItsEndsEvenThroughAHelper() {
        String code = assembly(TunedCodeTest.class, "rowOfAView", "sm_90");
        assertThat(count(code.substring(0, code.indexOf("bra")), "setp|max")).isBetween(1L, 2L);
        assertThat(code).containsPattern("(ld.global.*\\s+){16}");
    }

    static void sumOfAView(IntView from, int[] to) {
        int sum = 0;
        for (long i = 0; i < from.length(); i++) sum += element(from, i);
        to[0] = sum;
    }

    @Test
    void aCheckInAHelperDoesNotMakeTheHostTakeALoopForOneThatSpins() {
        var optimized = new StringBuilder();
        var options = ASSEMBLY.withStageListener(Stage.OPTIMIZED, (_, _, text) -> optimized.append(text));
        compile(TunedCodeTest.class, "sumOfAView", "host", options);
        assertThat(optimized).contains("llvm.vector.reduce.add");
    }

    @Test
    void aStatedBlockLeavesNoCheckOfATile() {
        assertThat(assembly(TuningTest.class, "transpose", "sm_90"))
                .contains(".reqntid 8, 4, 1")
                .containsOnlyOnce(".cas.")
                .doesNotContain("%ntid");
    }

    @Test
    void theTunedExamplesHaveTheCodeThatTheirSpeedNeeds() {
        String product = assembly(FastMatrixMultiply.class, "multiply", "sm_90");
        assertThat(product)
                .doesNotContain(".local", "ld.shared.u32", "ld.shared.f32")
                .contains("ld.global.v4", "st.global.v4");
        assertThat(count(product, "fma.rn")).isEqualTo(16 * 64);
        // Each step's loads stand before its own products, and not all before the first.
        assertThat(count(product.substring(0, product.indexOf("fma.rn")), "ld.shared"))
                .isEqualTo(4);
        assertThat(assembly(FastMatrixMultiply.class, "multiply", "gfx942")).contains(".private_segment_fixed_size: 0");

        String quantized = assembly(QuantizedMultiply.class, "multiply", "sm_90");
        assertThat(count(quantized, "ld.global.v4")).isEqualTo(2);
        assertThat(count(quantized, "dp4a")).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"sm_90, (?m)^\\t[@a-z].*;$", "gfx942, (?m)^\\t[a-z]+_"})
    void lambdasAndObjectsLeaveTheCodeOfTheKernelFlattenedByHand(String chip, String instruction) {
        String flat = assembly(FlatRayTracer.class, "trace", chip);
        String code = assembly(RayTracer.class, "trace", chip);
        assertThat(code).doesNotContain("ld.local", "call.uni", "scratch_load", "s_swappc");
        assertThat(count(code, instruction))
                .isCloseTo(count(flat, instruction), withinPercentage(5))
                .isGreaterThan(100);
    }

    @Test
    void anInlinedHelperLeavesNoFlagOfItsFailure() {
        assertThat(assembly(RayTracer.class, "trace", "sm_90")).doesNotContain("mov.pred");
    }

    static void endless(float[] x) {
        float[] sums = new float[4];
        for (int i = 0; i < 1_000_000; i++) {
            Gpu.unroll();
            sums[i % 4] += x[i];
        }
        for (int a = 0; a < 200; a++) {
            for (int b = 0; b < 200; b++) {
                for (int c = 0; c < 200; c++) {
                    Gpu.unroll();
                    x[a] += sums[(a + b + c) % 4];
                }
            }
        }
    }

    @Test
    void unrollingStopsAtItsLimits() {
        GpuBinary binary = compile(TunedCodeTest.class, "endless", "sm_90", ASSEMBLY);
        assertThat(binary.objects().getFirst().warnings().toString()).contains("is not unrolled as it asks");
        assertThat(binary.objects().getFirst().bytes()).hasSizeLessThan(200_000);
    }
}
