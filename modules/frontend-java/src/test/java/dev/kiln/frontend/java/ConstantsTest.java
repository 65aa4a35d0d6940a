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
import org.junit.jupiter.params.provider.CsvSource;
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static { later(1); } static void later(int n) { T[0] = n; } static void reload() { later(2); }",
                "static { later(1); } public static void later(int n) { T[0] = n; }",
                "static void later() { int[] alias = T; int[] other = alias; other[1] = 2; }",
                "static void later() { set(1L, T, 2); } static void set(long at, int[] a, int v) { a[(int) at] = v; }",
                "static int[] table() { return T; } static void later() { table()[0] = 1; }",
                "static int[] same(int[] a) { return a; } static void later() { Arrays.fill(same(T), 1); }",
                "static final Runnable later = () -> T[0] = 1;",
                "static void later() { java.nio.IntBuffer.wrap(T).put(1); }",
                "static void later(java.lang.foreign.MemorySegment s) { java.lang.foreign.MemorySegment.copy(s, java.lang.foreign.ValueLayout.JAVA_INT, 0, T, 0, 2); }",
            })
    void aTableThatMayBeWrittenLaterGetsAWarning(String writer, @TempDir Path folder) throws Exception {
        Sources.javac(
                folder,
                "K",
                "import java.util.*; import dev.kiln.gpu.*; class K { static final int[] T = {3, 9};\n" + writer + "\n"
                        + USE + "}");
        try (var loader = Sources.loader(folder)) {
            var module = KernelModule.ofMethod(loader.loadClass("K"), "kernel", "([I)V");
            assertThat(Sources.translate(module).warnings())
                    .singleElement()
                    .asString()
                    .startsWith("K.java:3: K.")
                    .contains("(K.java:2) may write to the table in K.T");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static { fill(); } static void fill() { int[] t = T; t[0] = 3; }",
                "static void other(int[] a) { int[] t = T; a[0] = t[0]; t = a; t[0] = 1; }",
                "static void other(int[] a) { copy(T, a); } static void copy(int[] from, int[] to) { to[0] = from[0]; }",
                "static void other() { T.clone()[0] = 1; }",
                "static void other(java.nio.IntBuffer to) { to.put(T); }",
                "static class Other { static final int[] T = {1}; static void set() { T[0] = 2; } }",
            })
    void aTableThatIsOnlyReadGetsNone(String other) {
        var module = Sources.members("static final int[] T = {3, 9};" + other + USE);
        assertThat(Sources.translate(module.withKernel("kernel")).warnings()).isEmpty();
    }

    @Test
    void anEnumsTableGetsTheWarningOnlyIfItIsWrittenAfterItsConstructor() {
        String source = """
                enum E { A; final int[] t = new int[2]; E() { t[1] = 4; } int[] t() { return t; } }
                static void kernel(int[] out) { out[0] = E.A.t[Gpu.globalIdX()]; }
                """;
        assertThat(Sources.translate(Sources.members(source)).warnings()).isEmpty();
        for (String table : List.of("E.A.t", "E.values()[0].t()")) {
            assertThat(Sources.translate(Sources.members(source + "static void later() { " + table + "[0] = 1; }"))
                            .warnings())
                    .singleElement()
                    .asString()
                    .startsWith("K.java:2: K.later(K.java:3) may write to the table in K$E.t");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static class Base { static { S.n = 5; } } static class C extends Base { static final int N = S.n; }",
                "static class A { static { S.n = 2; } } static class B extends A { static { S.n += 3; } }"
                        + " static class C extends B { static final int N = S.n; }",
                "interface I { int X = S.n = 5; default void m() {} } interface J { int X = S.n = 6; }"
                        + " static class C implements I, J { static final int N = S.n; }",
                "static class A { static { S.n = 5; } } static class C { static final Object O = new A(); static final int N = S.n; }",
                "static class A { static { S.n = 5; } static int one() { return 1; } }"
                        + " static class C { static final int N = A.one() * S.n; }",
                "static { S.n = 5; } static class C { static final int N = S.n; }",
            })
    void classesAreInitialisedAsTheJvmDoes(String classes, @TempDir Path folder) throws Exception {
        Sources.javac(
                folder,
                "K",
                "public class K { static class S { static int n = 1; }" + classes
                        + " public static void kernel(int[] out) { out[0] = 1000 * C.N; } }");
        int[] out = new int[1];
        try (var loader = Sources.loader(folder)) {
            loader.loadClass("K").getMethod("kernel", int[].class).invoke(null, (Object) out);
        }
        var translation =
                Sources.translate(KernelModule.read(folder.resolve("K.class")).withKernel("kernel"));
        assertThat(out).containsExactly(5000);
        assertThat(translation.module().text()).contains("store i32 5000");
        assertThat(translation.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static class Base { static { if (System.nanoTime() == 0) S.n = 5; } }",
                "static class A { static { S.n = 5; } } static class Base { static { if (System.nanoTime() == 0) new A(); } }",
            })
    void aValueThatAnotherInitialiserMayChangeGetsAWarning(String base) {
        var translation = Sources.translate(Sources.members("static class S { static int n = 1; }" + base
                + " static class C extends Base { static final int N = S.n; }"
                + " static void kernel(int[] out) { out[0] = 1000 * C.N; }"));
        assertThat(translation.module().text()).contains("store i32 1000");
        assertThat(translation.warnings()).singleElement().asString().contains("may change what K$C.N holds");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            static class C { int n; } static final Object O = new C();                       | K$C, whose field n is not final
            static class C { int n; } record R(C c) {} static final Object O = new R(new C()); | K$C, whose field n is not final
            static final Object O = new ArrayList<>();                                       | java.util.ArrayList, which is a class that
            static class C extends Random {} static final Object O = new C();                | a subclass of java.util.Random
            static class C { final C self = this; } static final Object O = new C();         | holds itself
            static final Object[] O = new Object[5000];                                      | more than 4096 values
            static final Object O = deep(); static Object deep() { Object o = null; for (int i = 0; i < 50_000; i++) o = new Object[] {o}; return o; } | nested more than 190
            record R(Object a, Object b) {} static final Object O = wide(); static Object wide() { Object o = null; for (int i = 0; i < 60; i++) o = new R(o, o); return o; } | more than 4096 values
            """)
    void whatCannotBeCopiedIsRefusedForItsTrueReason(String field, String reason, @TempDir Path folder)
            throws Exception {
        Sources.javac(
                folder,
                "K",
                "import java.util.*; class K { " + field
                        + " static void kernel(int[] out) { out[0] = O == null ? 1 : 2; } }");
        try (var loader = Sources.loader(folder)) {
            for (var module : List.of(
                    KernelModule.ofMethod(loader.loadClass("K"), "kernel", "([I)V"),
                    KernelModule.read(folder.resolve("K.class")).withKernel("kernel"))) {
                assertThat(Sources.failure(module).diagnostics())
                        .singleElement()
                        .asString()
                        .contains("a kernel cannot use the object in K.O. The field holds", reason);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "static final int[] T = {0}; static final Runnable R = () -> T[0] = 1; static { new Thread(R).start(); }",
                "static final int[] T = {0}; static final Runnable[] R = {() -> T[0] = 1}; static { if (System.nanoTime() > 0) R[0].run(); }",
                "enum E { A; int n; } static final int[] T; static { E a = E.A; if (a.toString() != null) a.n = 1; T = new int[] {a.n}; }",
                "record R(long n) {} static final int[] T = {(int) new R(System.nanoTime()).n()};",
            })
    void whatCodeThatIsNotFollowedMayHaveChangedIsUnknown(String table) {
        assertThat(Sources.failure(Sources.members(table + USE).withKernel("kernel")))
                .hasMessageContaining("K.T cannot be worked out");
    }

    @Test
    void aTableInAnObjectThatIsWrittenLaterGetsAWarning() {
        var module = Sources.members("""
                record R(int[] t) {} static final R HELD = new R(new int[2]); static void later() { HELD.t()[0] = 1; }
                static void kernel(int[] out) { out[0] = HELD.t()[Gpu.globalIdX()]; }""");
        assertThat(Sources.translate(module).warnings())
                .singleElement()
                .asString()
                .contains("table in K.HELD");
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
