package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels of very many checked statements, whose loops the host keeps from LLVM's vectoriser unless it can succeed. */
class LongKernelsTest extends OnDevice {
    private static final int THREADS = 70;
    private static final int ROUNDS = 3;
    /** Odd, and so far apart that no two threads meet. */
    private static final int STRIDE = 1001;

    @TempDir
    Path folder;

    private URLClassLoader compile(String thread, String body) throws IOException {
        String source = """
                import dev.kiln.gpu.Gpu;
                public class Generated {
                    public static void kernel(float[] x, float[] y, int rounds) { run(%s, x, y, rounds); }
                    public static void run(int thread, float[] x, float[] y, int rounds) {
                        %s
                    }
                }
                """.formatted(thread, body);
        Path file = Files.writeString(folder.resolve("Generated.java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, file.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }

    private static String repeat(int count, String template) {
        return IntStream.range(0, count).mapToObj(template::formatted).collect(Collectors.joining("\n"));
    }

    private static KernelModule kernelIn(ClassLoader classes) throws ClassNotFoundException {
        return KernelModule.ofMethod(classes.loadClass("Generated"), "kernel", "([F[FI)V");
    }

    @ParameterizedTest
    @CsvSource({"300, int i = first;", "70, for (int i = first; i < first + rounds; i++)"})
    void resultsAndAFailedCheckAreTheJvms(int statements, String opening) throws Exception {
        String body = "int first = thread * %d; %s {\n%s }"
                .formatted(STRIDE, opening, repeat(statements, "y[i + %1$d] += x[i + 2 * %1$d] * %1$d.5f;"));
        try (var classes = compile("Gpu.globalIdX()", body)) {
            Method run =
                    classes.loadClass("Generated").getMethod("run", int.class, float[].class, float[].class, int.class);
            float[] x = new float[THREADS * STRIDE];
            float[] y = new float[x.length];
            var random = new Random(1);
            for (int i = 0; i < x.length; i++) {
                x[i] = random.nextFloat();
            }
            var in = own(device.upload(x));
            var out = own(device.upload(y));
            var kernel = device.kernel(kernelIn(classes));
            Grid grid = Grid.blocks(2).withBlock(THREADS / 2);
            kernel.launch(grid, in, out, ROUNDS);
            for (int thread = 0; thread < THREADS; thread++) {
                run.invoke(null, thread, x, y, ROUNDS);
            }
            assertThat(out.toFloatArray()).isEqualTo(y);

            // Only the last thread fails, half way through.
            int length = (THREADS - 1) * STRIDE + statements;
            kernel.launch(grid, in.slice(0, length), out, ROUNDS);
            Throwable onDevice = catchThrowable(device::synchronize);
            Throwable onJvm = catchThrowable(() -> run.invoke(null, THREADS - 1, new float[length], y, ROUNDS));
            Throwable expected = onJvm.getCause();
            assertThat(expected).isInstanceOf(ArrayIndexOutOfBoundsException.class);
            assertThat(onDevice)
                    .hasSameClassAs(expected)
                    .hasMessageStartingWith(expected.getMessage())
                    .hasMessageContaining("thread (34, 0, 0) of block (1, 0, 0)");
            assertThat(onDevice.getStackTrace()[0].getLineNumber())
                    .isEqualTo(expected.getStackTrace()[0].getLineNumber());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Gpu.globalIdX(), int i = thread;, true",
        "Gpu.globalIdX(), for (int i = thread; i < rounds; i++), true",
        "Gpu.blockIdX() * 256 + Gpu.threadIdX(), int i = thread;, false",
        "Gpu.globalIdX(), for (int i = 0; i < rounds; i++), false"
    })
    void onlyALoopWhoseIndicesStartAnywhereIsKeptFromTheVectoriser(String thread, String opening, boolean kept)
            throws Exception {
        try (var classes = compile(thread, opening + " y[i] = 0" + repeat(70, " + x[i + %d]") + ";")) {
            var optimized = new StringBuilder();
            var options = CompileOptions.defaults()
                    .withCache(false)
                    .withStageListener(Stage.OPTIMIZED, (_, _, text) -> optimized.append(text));
            device.withOptions(options).kernel(kernelIn(classes));
            assertThat(optimized.toString()).contains("fadd");
            assertThat(optimized.toString().contains("asm sideeffect")).isEqualTo(kept);
        }
    }
}
