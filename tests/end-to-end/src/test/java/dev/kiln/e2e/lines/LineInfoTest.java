package dev.kiln.e2e.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.e2e.cli.Cli;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Line information, as the vendors' tools read it from finished code. */
class LineInfoTest {
    private static final CompileOptions LINES = CompileOptions.defaults().withLineInfo(true);
    private static final String STORE = "^STG|^global_store";
    private static final String ATOMIC = "ATOMG?\\.E\\.EXCH|global_atomic_swap";

    private static final String JAVA = """
            package app;
            import dev.kiln.gpu.Gpu;
            import java.util.function.IntConsumer;
            class K {
                static class Cursor {
                    int at;
                    void put(int[] to, int value) {
                        Gpu.atomicExchange(to, at++, value);
                    }
                }
                static void twice(IntConsumer action) {
                    action.accept(Gpu.threadIdX());
                    action.accept(Gpu.threadIdY());
                }
                static void kernel(int[] out) {
                    twice(value -> {
                        var cursor = new Cursor();
                        cursor.put(out, value);
                    });
                }
                static void math(double[] x) {
                    x[0] = Math.cbrt(x[1]);
                }
            }""";

    private static final String CUDA = """
            __device__ void put(int *to, int value) {
              *to = value;
            }
            extern "C" __global__ void k(int *out) {
              put(out + threadIdx.x, 7);
            }""";

    private static final String IR = """
            ; Instructions may share a line, or take several.
            define internal void @"put it"(ptr %to) { call void @kiln.barrier() br label %"the end"
            "the end":
              store i32 7, ; a comment
                  ptr %to, !nontemporal !5
              ret void
            }
            define void @k(ptr %out, i32 %n) "kiln.kernel" !note !{} {
              switch i32 %n, label %1 [ i32 0, label %2
                                        i32 9, label %2 ]
            1:
              tail call void @"put it"(ptr %out)
              br label %2
            2:
              ret void
            }
            declare void @kiln.barrier()
            !5 = !{i32 1}""";

    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Reads a file by a relative name, as a command line gives it. */
    private static KernelModule read(Path file) {
        return KernelModule.read(Path.of("").toAbsolutePath().relativize(file));
    }

    private static List<String> stack(Path file, int... lines) {
        return Arrays.stream(lines).mapToObj(line -> file + ":" + line).toList();
    }

    private static String ptx(KernelModule module, CompileOptions options) {
        var binary =
                Kiln.compiler().compile(module, TargetAttribute.parse("sm_75"), options.withFormat(Format.ASSEMBLY));
        return new String(binary.objects().getFirst().bytes(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource({"sm_90,ptxas", "sm_75,nvjitlink", "gfx942,auto"})
    void javaHasTheLinesOfItsHelpersAndLambdas(String chip, String assembler) throws IOException {
        Path file = write("my sources/K.java", JAVA);
        assertThat(Listings.of(folder, chip, LINES.withAssembler(assembler))
                        .stacks(read(file).withKernel("kernel"), ATOMIC))
                .containsExactly(stack(file, 8, 18, 12, 16), stack(file, 8, 18, 13, 16));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void theJdksCodeLeadsBackToTheUsersLine(String chip) throws IOException {
        Path file = write("K.java", JAVA);
        assertThat(Listings.of(folder, chip, LINES).stacks(read(file).withKernel("math"), "^DMUL|^v_mul_f64"))
                .allMatch(stack -> stack.getLast().equals(file + ":22"))
                .anyMatch(stack -> stack.getFirst().startsWith("java/lang/FdLibm.java:"));
    }

    @Test
    void aClassFileFindsItsSourceInItsProjectOrElseNamesItByItsPackage() throws IOException {
        Path file = write("src/main/java/app/K.java", JAVA);
        Path classes = folder.resolve("target/classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), file.toString()))
                .isZero();
        var module = KernelModule.read(classes.resolve("app/K.class")).withKernel("kernel");
        assertThat(ptx(module, LINES)).contains(".file\t1 \"" + file + "\"");
        Files.delete(file);
        assertThat(ptx(module, LINES)).contains(".file\t1 \"app/K.java\"");
    }

    static void running(int[] out) {
        out[0] = 1;
    }

    @Test
    void aRunningClassFindsItsSource() throws NoSuchMethodException {
        var module = KernelModule.ofMethod(LineInfoTest.class.getDeclaredMethod("running", int[].class));
        Path source = Path.of("src/test/java/dev/kiln/e2e/lines/LineInfoTest.java");
        assertThat(ptx(module, LINES)).contains(".file\t1 \"" + source.toAbsolutePath() + "\"");
    }

    @ParameterizedTest
    @CsvSource({"sm_90,builtin", "sm_90,nvcc", "gfx942,builtin"})
    void cppHasItsLines(String chip, String route) throws IOException {
        Path file = write("my sources/k.cu", CUDA);
        assertThat(Listings.of(folder, chip, LINES).stacks(read(file).withRoute(route), STORE))
                .containsExactly(stack(file, 2, 5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void mlirHasItsLines(String chip) throws IOException {
        Needs.tool("mlir-opt", "mlir-opt-22");
        Path file = write("${my} sources/k.mlir", """
                gpu.module @m { gpu.func @k(%x: memref<?xindex>) kernel {
                  %t = gpu.thread_id x
                  memref.store %t, %x[%t] : memref<?xindex>
                  gpu.return
                } }""");
        assertThat(Listings.of(folder, chip, LINES).stacks(read(file), STORE)).containsExactly(stack(file, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_90", "gfx942"})
    void irWithNoDebugInfoHasItsOwnLines(String chip) throws IOException {
        Path file = write("k.ll", IR);
        assertThat(Listings.of(folder, chip, LINES).stacks(read(file), STORE)).containsExactly(stack(file, 4, 12));
    }

    @Test
    void aCopyOfAFileIsNotServedTheOriginalsPathFromTheCache() throws IOException {
        assertThat(ptx(read(write("one/k.ll", IR)), LINES)).contains("one/k.ll");
        assertThat(ptx(read(write("two/k.ll", IR)), LINES)).contains("two/k.ll");
    }

    @Test
    void aPathOutsideAsciiIsEscapedInPtx() {
        assertThat(ptx(KernelModule.of("ll", "\"é\".ll", IR), LINES)).contains(".file\t1 \"\\042\\303\\251\\042.ll\"");
    }

    @Test
    void itIsOffUnlessAFlagOrTheEnvironmentAsks() throws IOException {
        Path file = write("K.java", JAVA);
        Object[] compile = {"compile", file, "--kernel=kernel", "-t", "sm_90", "-f", "ptx", "-o", "-"};
        assertThat(Cli.run(compile).output()).doesNotContain(".loc\t", ".file");
        String located = Cli.fork(Map.of("KILN_LINE_INFO", "1"), compile).output();
        assertThat(located).contains("inlined_at");
        assertThat(Cli.run(
                                "compile",
                                file,
                                "--kernel=kernel",
                                "-t",
                                "sm_90",
                                "-f",
                                "ptx",
                                "-o",
                                "-",
                                "--line-info",
                                "--isolate",
                                "--no-cache")
                        .output())
                .isEqualTo(located);
    }

    @ParameterizedTest
    @CsvSource({
        "sm_90,FastMatrixMultiply",
        "gfx942,FastMatrixMultiply",
        "sm_90,QuantizedMultiply",
        "sm_90,RayTracer",
        "gfx942,NBody"
    })
    void theExamplesGetTheSameInstructions(String chip, String example) {
        Path source = Path.of("../../modules/examples/src/main/java/dev/kiln/examples", example + ".java");
        Listings.of(folder, chip, LINES).assertSameCode(KernelModule.read(source));
    }

    @ParameterizedTest
    @CsvSource({"sm_90,clang22-block-sum.ll", "gfx942,portable-block-sum.ll", "sm_90,gelu.mlir"})
    void otherLanguagesGetTheSameInstructions(String chip, String input) {
        Listings.of(folder, chip, LINES).assertSameCode(KernelModule.read(Inputs.copy(input, folder)));
    }
}
