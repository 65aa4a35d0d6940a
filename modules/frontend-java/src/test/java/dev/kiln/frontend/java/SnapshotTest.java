package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.frontend.java.translate.Program;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot is the cache key. */
class SnapshotTest {
    @TempDir
    Path folder;

    private KernelModule snapshotOfLambda(String before, String table, String helper) throws Exception {
        Sources.javac(folder, "K", """
                import dev.kiln.gpu.*;
                class K { %s
                    static final int[] TABLE = {%s};
                    static int helper(int x) { return %s; }
                    static Object use() { %s
                        return (KernelRef.Of1<int[]>) out -> out[0] = helper(TABLE[Gpu.globalIdX()]);
                    }
                }""".formatted(
                before.isEmpty() ? "" : "static String other() { return \"text\" + 1e9; }", table, helper, before));
        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            var lambda = Arrays.stream(loader.loadClass("K").getDeclaredMethods())
                    .filter(method -> method.toString().contains("lambda$use")
                            && method.toString().contains("int[]"))
                    .findFirst()
                    .orElseThrow();
            return new JavaFrontend().snapshot(KernelModule.ofMethod(lambda), CompileOptions.defaults());
        }
    }

    @Test
    void itChangesWithWhatTheKernelReachesAndNothingElse() throws Exception {
        KernelModule first = snapshotOfLambda("", "1, 2", "x + 1");
        assertThat(first.classLoader()).isEmpty();
        assertThat(snapshotOfLambda("KernelRef.Of0 another = () -> {};", "1, 2", "x + 1"))
                .isEqualTo(first);
        assertThat(snapshotOfLambda("", "1, 3", "x + 1")).isNotEqualTo(first);
        assertThat(snapshotOfLambda("", "1, 2", "x + 2")).isNotEqualTo(first);
    }

    @Test
    void aFloatFunctionIsThereOnceWhateverWasTranslatedBefore() {
        KernelModule module = Sources.members("""
                public static void a(float[] x) { x[Gpu.threadIdX()] = Gpu.tan(x[0]) + Gpu.cos(x[1]); }
                public static void b(float[] x) { x[Gpu.threadIdX()] = Gpu.tan(x[1]); }
                """);
        String first = Sources.ir(module);
        assertThat(first.lines().filter(line -> line.startsWith("define") && line.contains("_tan(")))
                .hasSize(1);
        assertThat(Sources.ir(module)).isEqualTo(first);
    }

    @Test
    void itCarriesTheWarnings() {
        var warnings = List.of(
                Diagnostic.warning("first\n    in K.k(K.java:3)").at("K.java", 3, 0), Diagnostic.warning("second"));
        KernelModule snapshot =
                Snapshot.of(Sources.members(""), new Program.Result("", warnings, List.of(), false, null, ""));
        assertThat(Sources.translate(snapshot).warnings()).isEqualTo(warnings);
    }

    @Test
    void codeGrowsWithTheSourceAndNotWithTheNumberOfCallPaths() {
        assertThat(Sources.ir(doubling(100)).length())
                .isLessThan(12 * Sources.ir(doubling(10)).length());
    }

    @Test
    void codeGrowsInStepWithTheLengthOfAMethod() {
        assertThat(Sources.ir(branches(600)).length())
                .isLessThan(12 * Sources.ir(branches(60)).length());
    }

    private static KernelModule branches(int count) {
        String step = "if (a[x + 1] > x) x += a[x ^ 5]; else for (int i = 0; i < x; i++) a[i] = x;";
        return Sources.members("static void kernel(int[] a, int x) {" + step.repeat(count) + "}");
    }

    private static KernelModule doubling(int depth) {
        var text = new StringBuilder("static int m0(int x) { return x * x; }");
        for (int i = 1; i <= depth; i++) {
            text.append("static int m%d(int x) { return m%d(x) + m%<d(x + 1); }".formatted(i, i - 1));
        }
        return Sources.members(text + "static void kernel(int[] out) { out[0] = m" + depth + "(out[1]); }");
    }

    @Test
    void onlyAKernelWhoseThreadsCooperateWatchesTheFaultRecord() {
        String kernel = "static void kernel(int[] a, int n) { for (int i = 0; i < n; i += a[1]) { %s a[0]++; } }";
        assertThat(Sources.ir(Sources.members(kernel.formatted("Gpu.atomicAdd(a, 2, 1);"))))
                .doesNotContain("load volatile");
        assertThat(Sources.ir(Sources.members(kernel.formatted("Gpu.barrier();"))))
                .contains("load volatile");
    }
}
