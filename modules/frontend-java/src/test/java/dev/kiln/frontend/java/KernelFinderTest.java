package dev.kiln.frontend.java;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.frontend.java.bytecode.Classes;
import dev.kiln.frontend.java.bytecode.MethodInfo;
import dev.kiln.target.KernelModule;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which methods of a file are its kernels. */
class KernelFinderTest {
    private static final String EACH = """
            interface Body { void run(int i); }
            static void each(int n, Body body) { if (Gpu.globalIdX() < n) body.run(Gpu.globalIdX()); }
            """;

    private static List<String> kernels(String members) {
        KernelModule module = Sources.members(members);
        Set<Path> files = new HashSet<>();
        try (var classes = new Classes(module, files)) {
            return new KernelFinder(module, classes, SourceCompiler.compile(module, classes, files, false))
                    .find().stream().map(MethodInfo::toString).toList();
        }
    }

    @Test
    void aKernelMayReachTheDeviceOnlyThroughALambda() {
        assertThat(kernels("""
                static void store(int[] a) { a[Gpu.globalIdX()] = 1; }
                static void twice(Runnable step) { step.run(); step.run(); }
                static void first(int[] a) { twice(() -> store(a)); }
                static final java.util.function.IntSupplier ID = Gpu::globalIdX;
                static void second(int[] a) { a[ID.getAsInt()] = 2; }
                static void onHost(int[] a) { a[0] = 3; }
                """)).containsExactly("K.first", "K.second");
    }

    @Test
    void aKernelMayReachItOnlyThroughAnInterface() {
        assertThat(kernels("""
                interface Index { int get(); }
                record Global() implements Index { public int get() { return Gpu.globalIdX(); } }
                static int at(Index index) { return index.get(); }
                static void k(int[] a) { a[at(new Global())] = 1; }
                static void onHost(int[] a) { a[0] = 3; }
                """)).containsExactly("K.k");
    }

    @Test
    void aMethodThatTakesAnInterfaceIsAHelperEvenIfUnused() {
        assertThat(kernels(EACH + "static void k(int[] a) { Gpu.barrier(); }")).containsExactly("K.k");
        assertThat(kernels(EACH + "static KernelRef.Of1<int[]> get() { return a -> each(a.length, i -> a[i] = i); }"))
                .containsExactly("K.lambda$get");
    }

    @Test
    void hostCodeThatNamesAKernelIsNone() {
        assertThat(kernels("""
                static void k(int[] a) { Gpu.barrier(); }
                static void launch(KernelRef.Of1<int[]> kernel) {}
                static void run(int n) { launch(K::k); }
                static void spawn(int[] a) { new Thread(() -> k(a)).start(); }
                """)).containsExactly("K.k");
    }

    @Test
    void aRecordsMethodIsAKernelUnlessAStaticOneStandsApart() {
        String layer = """
                static void store(float[] y, float v) { y[Gpu.globalIdX()] = v; }
                record Layer(FloatView w, float bias) {
                    void forward(float[] y) { step(y); }
                    void step(float[] y) { store(y, w.get(0) + bias); }
                }
                """;
        assertThat(kernels(layer)).containsExactly("K$Layer.forward");
        assertThat(kernels(layer + "static void k(Layer l, float[] y) { l.forward(y); }"))
                .containsExactly("K.k");
    }
}
