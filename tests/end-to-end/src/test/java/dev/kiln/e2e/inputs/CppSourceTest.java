package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CppSourceTest {
    private static final String STORE = "\n__global__ void k(int *x) { *x = VALUE; }";

    @TempDir
    Path folder;

    @Test
    void editingOnlyAHeaderCompilesAgain() throws IOException {
        Path file = write("k.cu", "#include \"outer.h\"" + STORE);
        write("outer.h", "#include \"sub/inner.h\"");
        write("sub/inner.h", "#define VALUE 1");
        assertThat(value(file)).isEqualTo(1);
        write("sub/inner.h", "#define VALUE 2");
        assertThat(value(file)).isEqualTo(2);
    }

    @Test
    void aHeaderThatAppearsEarlierOnThePathCompilesAgain() throws IOException {
        Path file = write("k.cu", "#define NAME \"value.h\"\n#include NAME" + STORE);
        Object[] path = {"-I", folder.resolve("early"), "-I", folder.resolve("late")};
        write("late/value.h", "#define VALUE 1");
        assertThat(value(file, path)).isEqualTo(1);
        write("early/value.h", "#define VALUE 2");
        assertThat(value(file, path)).isEqualTo(2);
        write("value.h", "#define VALUE 3");
        assertThat(value(file, path)).isEqualTo(3);
    }

    @Test
    void aHeaderThatIsOnlyAskedAboutCounts() throws IOException {
        Path file = write(
                "k.cu", "#if __has_include(\"maybe.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif" + STORE);
        assertThat(value(file)).isEqualTo(1);
        write("maybe.h", "");
        assertThat(value(file)).isEqualTo(2);
    }

    @Test
    void definesReachTheSourceAndTheKey() throws IOException {
        Path file = write("k.cu", STORE);
        assertThat(value(file, "-D", "VALUE")).isEqualTo(1);
        assertThat(value(file, "-D", "VALUE=(3 + 4)")).isEqualTo(7);
    }

    @Test
    void shortMacroNamesDoNotBreakKilnsHeaders() throws IOException {
        Path file = write("k.cu", """
                #include <cooperative_groups.h>
                #include <cuda_bf16.h>
                #include <cuda_fp16.h>
                #define VALUE (assert(false), T(TWICE(N)) + width)""" + STORE);
        Object[] defines = {"-DT=float", "-DN=4", "-Dwidth=30", "-DTWICE(a)=(2 * a)", "-DM_PI=3", "-DNDEBUG"};
        assertThat(value(file, defines)).isEqualTo(38);
    }

    @Test
    void aFileMayDefineWhatThePreludeHas() throws IOException {
        Path file = write("k.cu", """
                typedef unsigned long long uint64_t;
                template <class T> __device__ T max(T a, T b) { return 40; }
                __device__ double atomicAdd(double *, double) { return 2; }
                #define VALUE (max(uint64_t(1), uint64_t(2)) + atomicAdd((double *)x, 1.0))
                """ + STORE);
        assertThat(value(file)).isEqualTo(42);
    }

    @ParameterizedTest
    @CsvSource({
        "cu, sm_86, __CUDA_ARCH__ == 860 && __CUDACC__ && !__HIPCC__",
        "cu, sm_103a, __CUDA_ARCH__ == 1030 && __CUDA_ARCH_FEAT_SM103_ALL && !__CUDA_ARCH_FEAT_SM100_ALL",
        "cu, sm_110f, __CUDA_ARCH_FAMILY_SPECIFIC__ == 1100 && !__CUDA_ARCH_SPECIFIC__",
        "cu, host, !defined(__CUDA_ARCH__) && !__NVPTX__ && !__HIP_PLATFORM_AMD__",
        "cu, gfx90a:xnack+, !defined(__CUDA_ARCH__) && __gfx90a__ && CUDART_VERSION > 9000",
        "hip, gfx942, __HIP_PLATFORM_AMD__ && __HIPCC__ && __HIP_DEVICE_COMPILE__ && __gfx942__",
        "hip, sm_90a, __HIP_PLATFORM_NVIDIA__ && __HIPCC__ && __HIP_DEVICE_COMPILE__ && __CUDA_ARCH__ == 900"
    })
    void macrosDescribeTheTarget(String language, String target, String test) throws IOException {
        Path file = write("k." + language, "#if " + test + "\n__global__ void right() {}\n#endif");
        assertThat(Cli.succeeds(compile(file, "-t", target))).contains("right");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            CUDART_VERSION / 1000 + __CUDACC_VER_MAJOR__; 24
            100 * CUDART_PI_F + (*x < CUDART_INF_F); 315
            __dp4a(*x + 0x01ff0304, 0x01020101, 10) + __dp4a(*x + 0xff000000u, 0x02000000u, 0u); 526
            norm3df(*x + 2, 3, 6) + 1 / rhypotf(3, 4) + isnan(nanf("")) + 0.5f; 13
            (__stcs(x, 4), __ldcs(x)); 4
            __half2int_rn(hrcp(half(*x + 0.25f))) + __hne(half(1), half(NAN)) + __hisinf(half(-1e9f)); 3
            __high2float(__hmax2(h2floor(make_half2(*x, 7.5f)), __hneg2(__half2half2(half(2))))); 7
            __bfloat1622float2(__floats2bfloat162_rn(*x, 3) * __floats2bfloat162_rn(1, 5)).y; 15
            cg::this_grid().size() + cg::this_grid().thread_rank(); 1
            """)
    void commonLibraryCalls(String expression, int result) throws IOException {
        Path file = write("k.cu", """
                #include <cooperative_groups.h>
                #include <cuda_bf16.h>
                #include <cuda_fp16.h>
                #include <math_constants.h>
                namespace cg = cooperative_groups;
                #define VALUE\s""" + expression + STORE);
        assertThat(value(file)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource({"sm_90", "gfx942", "host"})
    void pointersKeepTheirTypesBesideAStruct(String target) throws IOException {
        Path file = write("k.cu", """
                template <class A, class B> struct Pair { A a; B b; };
                __global__ void k(Pair<float, int> p, const float *x, bool, double *y) { *y = *x * p.a + p.b; }""");
        Path out = folder.resolve("k.kiln");
        Cli.succeeds(Cli.run("compile", file, "-t", target, "-f", "offload", "-o", out));
        assertThat(Cli.succeeds(Cli.run("inspect", out))).contains("k(struct<f32, i32>, ", "ptr<f32>, i1, ptr<f64>)");
    }

    @Test
    void aTileReduces() throws IOException {
        Path file = write("k.cu", """
                #include <cooperative_groups.h>
                #include <cooperative_groups/reduce.h>
                using namespace cooperative_groups;
                __global__ void k(int *x) {
                  auto tile = tiled_partition<8>(this_thread_block());
                  int t = threadIdx.x, sum = reduce(tile, t, plus<int>()), most = reduce(tile, t, greater<int>());
                  if (t == 9) *x = 100 * sum + most;
                }""");
        assertThat(value(file, "--block", 32)).isEqualTo(9215);
    }

    @Test
    void hostCodeMayPassFlagsAndLocalTypes() throws IOException {
        Path file = write("k.cu", """
                int main() {
                  struct Point { float x; } *points;
                  cudaStream_t stream;
                  cudaMalloc(&points, 4);
                  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
                }
                #define VALUE 5""" + STORE);
        assertThat(value(file)).isEqualTo(5);
    }

    @Test
    void hostCodeCanBeHidden() throws IOException {
        String main = "\nint main() { mistake(); }\n";
        fails(main, "'mistake'");
        assertThat(value(write("k.cu", "#ifndef __KILN__" + main + "#endif\n#define VALUE 5" + STORE)))
                .isEqualTo(5);
    }

    @Test
    void errorsNameTheUsersFileAndLine() throws IOException {
        Path header = write("bad.h", "\n\nint x = y;");
        Path file = write("k.cu", "#include \"bad.h\"\n__global__ void k() { oops(); }");
        Run run = compile(file, "-t", "sm_90");
        Cli.fails(run, 1, header + ":3:9: ", "'y'", file + ":2:23: ", "'oops'");
        assertThat(run.err()).doesNotContain("kiln-input");
    }

    @Test
    void badFilesGetClearErrorsAndAGoodOneStillCompiles() throws IOException {
        fails("", "it is empty");
        fails("int f() { return 1; }", "__global__");
        fails("template <class T> __global__ void k(T *) {}", "reduce<float>");
        fails("__global__ void k() {", "expected '}'");
        fails("\177ELF\2\1\0\0\0", "binary data");
        fails("#include <nowhere.h>", "'nowhere.h' file not found", "-I");
        fails("__global__ void k(float *x) {\n atomicOr(x, 1); }", "bad.cu:2:2: ");
        fails("int x = " + "(".repeat(100_000), "nesting");
        Cli.fails(compile(write("k.cu", "__global__ void k() {}"), "-t", "host", "--kernel", "j<int>"), 1, "'j'");
        assertThat(value(write("k.cu", "#define VALUE 5" + STORE))).isEqualTo(5);
    }

    private void fails(String source, String... message) throws IOException {
        Run run = compile(write("bad.cu", source), "-t", "host");
        Cli.fails(run, 1, message);
        assertThat(run.err()).contains("bad.cu").hasSizeLessThan(4000);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private static Run compile(Path file, Object... options) {
        return run(List.of("compile", file, "-f", "isa", "-o", "-"), options);
    }

    private static int value(Path file, Object... options) {
        return Integer.parseInt(
                Cli.succeeds(run(List.of("run", file, "--device", "host", "--print", 0, "i32[1]=0"), options))
                        .strip());
    }

    private static Run run(List<Object> start, Object[] options) {
        List<Object> arguments = new ArrayList<>(start);
        arguments.addAll(2, List.of(options));
        return Cli.run(arguments.toArray());
    }
}
