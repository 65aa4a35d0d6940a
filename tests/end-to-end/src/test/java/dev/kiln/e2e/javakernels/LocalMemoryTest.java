package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.TargetAttribute;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The warnings of arrays in local memory and of spills, against the sizes that the finished code states. */
class LocalMemoryTest {
    private static final KernelModule ARRAYS = KernelModule.of("java", "K.java", """
            import dev.kiln.gpu.*; class K {
            static void index(int[] a) { int[] t = new int[100];
                for (int i = 0; i < 100; i += 9) t[i] = a[i];
                a[Gpu.globalIdX()] = pick(t, a[0]); }
            static int pick(int[] t, int i) { return t[i]; }
            static void large(int[] a) { int[] t = new int[2000];
                for (int i = 0; i < a[1]; i++) t[i] = a[i];
                a[Gpu.globalIdX()] = t[a[0]]; }
            static void chosen(int[] a) { int[] t = new int[100];
                t[7] = a[1]; t[70] = a[2]; a[Gpu.globalIdX()] = (a[3] > 0 ? t : a)[a[4]]; }
            static void passed(int[] a) { int[] t = new int[4];
                fill(t); a[Gpu.globalIdX()] = t[0]; }
            static final String FILL = "define void @fill(ptr %t) noinline { store volatile i32 1, ptr %t ret void }";
            @TargetCode(target = "nvptx", ir = FILL) @TargetCode(target = "rocdl", ir = FILL)
            static void fill(int[] t) { t[0] = 1; }
            static void tile(float[] a, int n) { float[][] s = new float[4][4];
                for (int k = 0; k < n; k++) for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) s[i][j] += a[k + i] * a[k + j];
                for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) a[Gpu.globalIdX() + 4 * i + j] = s[i][j]; }
            static void math(double[] a) { a[Gpu.globalIdX()] = Math.sin(a[0]) + Math.pow(a[1], a[2]); } }""");

    private static GpuObject compile(KernelModule module, String target, CompileOptions options) {
        return Kiln.compiler()
                .compile(module, TargetAttribute.parse(target), options)
                .objects()
                .getFirst();
    }

    private static GpuObject compile(KernelModule module, String target) {
        return compile(module, target, OtherTargetsTest.options(target, Format.BINARY));
    }

    private static long localBytes(GpuObject object, String kernel) {
        return object.kernel(kernel).number(KernelSignature.LOCAL_BYTES).orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void arraysThatHelpersReturnAndLoopsCarryStayInRegisters(String chip) {
        GpuObject object = compile(KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*; import java.util.*; class K {
                static float[][] times(float[][] a, float[][] b) { float[][] c = new float[2][2];
                    for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) for (int k = 0; k < 2; k++) c[i][j] += a[i][k] * b[k][j];
                    return c; }
                static void listed(float[] y, int n) { float[][] power = {{1, 0}, {0, 1}}, base = {{y[0], 1}, {1, 0}};
                    for (; n > 0; n >>= 1) { if ((n & 1) != 0) power = times(power, base); base = times(base, base); }
                    y[Gpu.globalIdX()] = power[0][1]; }
                static void aliased(float[] y, int n) { float[][] base = new float[2][2]; base[0][1] = y[0]; base[1][0] = y[1];
                    float[][] power = base;
                    for (int i = 0; i < n; i++) power = times(power, base);
                    y[Gpu.globalIdX()] = power[0][1]; }
                static void swapped(float[] y, int n) { float[] now = Arrays.copyOf(y, 8), next = new float[8];
                    for (int k = 0; k < n; k++) { for (int i = 1; i < 7; i++) next[i] = now[i - 1] + now[i + 1];
                        float[] old = now; now = next; next = old; }
                    Arrays.sort(now); System.arraycopy(now, 0, y, 8 * Gpu.globalIdX(), 8); } }"""), chip);
        assertThat(object.warnings()).isEmpty();
        assertThat(object.kernels()).hasSize(3).allMatch(kernel -> localBytes(object, kernel.name()) == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void eachArrayInMemoryHasItsLineAndItsReason(String chip) {
        GpuObject object = compile(ARRAYS, chip);
        assertThat(object.warnings())
                .extracting(warning -> warning.toString().replaceAll("this array stays .* because |\\. .*", ""))
                .containsExactlyInAnyOrder(
                        "K.java:2: its index at K.java:5 is not constant",
                        "K.java:6: it is too large: 8000 bytes, where a thread's registers hold about 1024",
                        "K.java:9: it is one of several that are chosen between at run time",
                        "K.java:11: it is passed to a method that was not inlined");
        assertThat(localBytes(object, "K#index")).isGreaterThanOrEqualTo(400);
        assertThat(localBytes(object, "K#tile")).isZero();
        assertThat(localBytes(object, "K#math")).isPositive();
        assertThat(object.kernels())
                .allSatisfy(
                        kernel -> assertThat(kernel.properties().keySet()).noneMatch(key -> key.startsWith("kiln")));
    }

    @Test
    void theHostAndUnoptimisedCodeGetNone() {
        assertThat(compile(ARRAYS.withKernel("index"), "host").warnings()).isEmpty();
        assertThat(compile(ARRAYS.withKernel("index"), "gfx942,O=0").warnings()).isEmpty();
    }

    @Test
    void aCachedCompileRepeatsThem() {
        var compiled = new AtomicBoolean();
        var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
        var first = compile(ARRAYS.withKernel("large"), "sm_80", options);
        var again = compile(
                ARRAYS.withKernel("large"),
                "sm_80",
                options.withTimeListener((step, _, _) -> compiled.compareAndSet(false, step.equals("optimize"))));
        assertThat(compiled).isFalse();
        assertThat(again.warnings()).hasSize(1).isEqualTo(first.warnings());
    }

    private static String each(String format) {
        return IntStream.range(0, 400)
                .mapToObj(i -> format.formatted(i, (i + 7) % 400))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx1100"})
    void aSpillHasTheKernelsLineAndItsBytes(String chip) {
        String source = "class K {\n static void kernel(float[] a, int n) { if (a.length < 400) return;"
                + each("float v%d = a[%1$d];") + "for (int k = 0; k < n; k++) {" + each("v%d = v%1$d * v%d + 1;") + "}"
                + each("a[%d] = v%1$d;") + "} }";
        GpuObject object = compile(KernelModule.of("java", "K.java", source), chip);
        assertThat(object.warnings())
                .singleElement()
                .asString()
                .startsWith("K.java:2: kernel K#kernel needs more than")
                .contains("spills " + localBytes(object, "K#kernel") + " bytes");
    }
}
