package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalsTest {
    /** Each line that must be refused ends with words from its message. No other line may be. */
    private static final String KERNEL = """
            static int counter;
            static final int[] TABLE = {1, 2};
            static final long STARTED = System.nanoTime();
            static final List<Integer> LIST = new ArrayList<>();
            record Square(Object side) { int area() { return 4; } }
            static final class Node { Node next; }
            static final class Oops extends RuntimeException {}
            static native int outside();
            static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); } // recursion
            static synchronized void locked() {} // synchronized
            static void clear(int[] values) { values[0] = 0; }
            static void kernel(int[] out, int n) {
                out[Gpu.globalIdX()] = factorial(n);
                locked();
                Object object = new ArrayList<Integer>(); // cannot create a java.util.ArrayList
                out[0] = object.hashCode() + new Square(object).area();
                out[0] = new Object().hashCode(); // cannot call Object.hashCode
                out[0] = new int[n].length; // not a constant
                out[0] = new int[1 << 20].length; // 32768 bytes
                out[0] = Gpu.sharedInts(out[n])[0]; // shared array whose length the launch cannot work out
                out[0] = new Node[4096].length; // at most 2048 elements
                out[0] = new Square(n).hashCode(); // hashCode is not specified
                out[0] = ("n" + n).length(); // strings
                System.out.println(n); // Gpu.printf
                Gpu.printf("%d", 1.5f); // no fitting value for '%d'
                Gpu.printf("%s %s", n); // no fitting value for '%s'
                counter++; // mutable static field K.counter
                TABLE[0] = 1; // constant table
                int[][] rows = Gpu.sharedInts(2, 2);
                rows[1] = out; // cannot hold a row
                int[][] listed = {out, TABLE};
                listed[n][0] = 1; // constant table
                clear(TABLE); // constant table
                out[0] = (int) STARTED; // K.STARTED cannot be worked out
                out[0] = LIST.size(); // the object in K.LIST
                out[0] = (int) Math.random(); // Gpu.randomFloat
                out[0] = Arrays.hashCode(out); // cannot call this form of Arrays.hashCode
                out[0] = Arrays.copyOfRange(out, out[0], out[1])[0]; // plainly constant
                out[0] = ("n" + n).equals("n1") ? 1 : 0; // strings
                out[0] = "n1".equals("n" + n) ? 1 : 0; // strings
                Gpu.printf("n" + n); // strings
                out[0] = outside(); // native method
                out[0] = Integer.valueOf(n) == Integer.valueOf(1) ? 1 : 0; // no identity
                out[0] = new Exception("unthrown").hashCode(); // but throw it
                Gpu.atomicAdd(new int[1], 0, 1); // atomic operation on a local array
                Runnable task = () -> {};
                out[0] = Objects.equals(task, task) ? 1 : 0; // no identity
                Node list = null;
                for (int i = 0; i < n; i++) { // needs a heap
                    Node node = new Node();
                    node.next = list;
                    list = node;
                }
                synchronized (K.class) { // synchronized
                    out[0]++;
                }
                try { out[0] = 1 / n; // try
                } catch (ArithmeticException e) {
                    counter = 0; // mutable static
                }
                if (n == 3) throw new Oops(); // only the JDK's exceptions
            }
            """;

    @Test
    void everyPlaceIsReportedAtOnce() {
        List<Diagnostic> errors =
                Sources.failure(Sources.members(KERNEL).withKernel("kernel")).diagnostics();
        List<String> lines = KERNEL.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            int line = i + 1;
            String[] parts = lines.get(i).split(" // ", 2);
            var here = errors.stream()
                    .filter(error -> error.line() == line)
                    .map(Diagnostic::toString)
                    .toList();
            if (parts.length == 1) {
                assertThat(here).as(parts[0]).isEmpty();
            } else {
                assertThat(here)
                        .as(parts[0])
                        .singleElement()
                        .satisfies(text -> assertThat(text)
                                .startsWith("K.java:" + line + ": ")
                                .contains(parts[1], ". "));
            }
        }
    }

    @Test
    void anErrorGivesTheChainOfCalls() {
        assertThat(Sources.failure(Sources.members("""
                        static int state;
                        static int inner() { return state; }
                        static int outer() { return inner(); }
                        static void kernel(int[] out) { out[Gpu.globalIdX()] = outer(); }
                        """))).hasMessage("""
                        K.java:2: a kernel cannot use the mutable static field K.state. Make it final, or pass it as a parameter
                            in K.inner(K.java:2)
                            called from K.outer(K.java:3)
                            called from K.kernel(K.java:4)""");
    }

    @Test
    void aKernelIsVoidAndItsTypesSayWhatItTakes() {
        var module = Sources.members("""
                int sum(int[] a) { return 0; }
                static void odd(String s, int[][] rows, List<Integer> list) { Gpu.barrier(); }
                """);
        assertThat(Sources.failure(module.withKernel("sum"))).hasMessageContaining("a void method");
        assertThat(Sources.failure(module))
                .hasMessageContainingAll(
                        "parameter 0 has the type String", "parameter 1 has the type int[][]", "parameter 2");
    }

    @Test
    void kernelsThatCallEachOtherAreRecursionAndNotHelpers() {
        assertThat(Sources.failure(Sources.members("static void a() { Gpu.barrier(); b(); } static void b() { a(); }")))
                .hasMessageContaining("recursion");
    }

    @Test
    void aMissingEnumIsTheOnlyComplaintAboutItsUses(@TempDir Path folder) throws IOException {
        Sources.javac(folder, "Mode", "enum Mode { A, B }");
        Sources.javac(
                folder,
                "K",
                "class K { static void k(int[] a) { switch (Mode.values()[a[0]]) { case A -> a[0]++; default -> {} } } }");
        Files.delete(folder.resolve("Mode.class"));
        assertThat(Sources.failure(KernelModule.read(folder.resolve("K.class"))).diagnostics())
                .isNotEmpty()
                .allMatch(error -> error.toString().contains("cannot find"));
    }

    @Test
    void aLoneKernelWithNoGpuCallMayHaveVoidHelpers() {
        assertThat(Sources.ir(
                        Sources.members("static void put(int[] a) { a[0] = 1; } static void k(int[] a) { put(a); }")))
                .contains("K#k")
                .doesNotContain("K#put");
    }

    @Test
    void aLibrarysMethodIsNotAKernel() {
        assertThat(Sources.failure(KernelModule.ofMethod(Gpu.class, "barrier", "()V")))
                .hasMessageContaining("Gpu.barrier is a method of a library");
        assertThat(Sources.failure(KernelModule.ofMethod(Arrays.class, "sort", "([I)V")))
                .hasMessageContaining("Arrays.sort is a method of a library");
    }

    @Test
    void aVeryLongChainOfCallsIsRefused() {
        var chain = new StringBuilder("static void m0() { Gpu.barrier(); }");
        for (int i = 1; i < 2000; i++) {
            chain.append("static void m")
                    .append(i)
                    .append("() { m")
                    .append(i - 1)
                    .append("(); }");
        }
        assertThat(Sources.failure(Sources.members(chain.toString())))
                .hasMessageContaining("nested more than 200 deep");
    }
}
