package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstantsTest {
    private static final String USE = " static void kernel(int[] out) { out[0] = T[Gpu.globalIdX()]; }";
    private static final int[] FILLED_LATER = new int[2];

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static final int[] T = {3, 9};",
                "static final int[] T = {3, 0}; static { fill(); } static void fill() { T[1] = 9; }",
                "static final int[] T = {3, 9}; static void read(int[] a) { a[T[0]] += T[1]; System.arraycopy(T, 0, a, 0, 1); }",
                "static final int[] T = new int[2]; static { for (int i = 0; i < 2; i++) T[i] = (int) Math.pow(3, i + 1); }",
                "static final int[] T = make(3L); static int[] make(long n) { return new int[] {(int) n, (int) (n * n % 10)}; }",
                "static final int[] T = new int[2]; static { Arrays.fill(T, 9); T[0] = \"abc\".length(); }",
                "record P(int x) {} enum E { A, B } static final int[] T = {new P(3).x(), 8 + E.B.ordinal()};",
                "static final Object LOG = System.getLogger(\"k\" + System.nanoTime()); static final int[] T = {3, 9};",
                "static final int[] T = {3, 9}; static { if (System.getenv(\"X\") == null) System.exit(1); }",
            })
    void anInitialiserIsFollowedAndNotRun(String table) {
        assertThat(Sources.ir(Sources.members(table + USE).withKernel("kernel")))
                .contains("[2 x i32] [i32 3, i32 9]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static final int[] T = {new Random().nextInt()};",
                "static final int[] T = new int[2]; static { Arrays.setAll(T, i -> i); }",
                "static final int[] T = new int[2]; static { List.of(1).forEach(i -> K.T[0] = i); }",
                "static final int[] T = new int[2]; static { if (System.nanoTime() > 0) T[0] = 1; }",
                "static final int[] T = new int[2]; static { fill(); } static void fill() { while (true) T[0] += new int[9999].length; }",
                "static final int[] T = new int[2]; static { try { T[0] = 1 / T[1]; } catch (Exception e) { T[0] = 5; } }",
                "static final int[] T = new int[2]; static { new Thread() { public void run() { T[0] = 1; } }.start(); }",
            })
    void aTableThatCannotBeFollowedIsRefused(String table) {
        assertThat(Sources.failure(Sources.members(table + USE).withKernel("kernel")))
                .hasMessageContaining("K.T cannot be worked out");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static void later(int n) { T[n + 1] = n > 0 ? Math.abs(n) : -n; }",
                "static void later(int n) { T[n]++; }",
                "static void later(int n) { Arrays.setAll(T, i -> i * n); }",
                "static void later(int[] a) { System.arraycopy(a, 0, T, 0, T.length); }",
                "class Inner { void later() { T[0] = 1; } }",
            })
    void aTableThatIsWrittenLaterIsRefused(String writer) {
        assertThat(Sources.failure(Sources.members("static final int[] T = {3, 9};" + writer + USE)
                        .withKernel("kernel")))
                .hasMessageContainingAll("mutable static array K.T", ".later(K.java:1) writes");
    }

    static void readsTheTable(int[] out) {
        out[0] = FILLED_LATER[out[1]];
    }

    @Test
    void aRunningClassGivesItsPresentValues() {
        int[] alias = FILLED_LATER;
        alias[1] = 77;
        assertThat(Sources.ir(KernelModule.ofMethod(ConstantsTest.class, "readsTheTable", "([I)V")))
                .contains("[i32 0, i32 77]");
    }

    @Test
    void aModuleNeedNotOpenItsPackage(@TempDir Path folder) throws IOException, ClassNotFoundException {
        Sources.javac(
                folder,
                "K",
                "package p; class K { private static final int[] T = {3, 9}; private static void k(int[] a) { a[0] = T[a[1]]; } }");
        Sources.javac(folder, "module-info", "module closed {}");
        var configuration = ModuleLayer.boot()
                .configuration()
                .resolve(ModuleFinder.of(folder), ModuleFinder.of(), Set.of("closed"));
        var layer = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), null)
                .layer();
        Class<?> type = layer.findLoader("closed").loadClass("p.K");
        assertThat(type.getModule().isOpen("p")).isFalse();
        assertThat(Sources.ir(KernelModule.ofMethod(type, "k", "([I)V"))).contains("[i32 3, i32 9]");
    }
}
