package dev.kiln.e2e.cuda;

import static dev.kiln.e2e.cuda.Sources.compile;
import static dev.kiln.e2e.cuda.Sources.cu;
import static dev.kiln.e2e.cuda.Sources.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
    private static final String PLAIN = "__global__ void k(int *x) { *x = 1; }";

    @TempDir
    Path folder;

    /** A '~' stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            builtin | st.global   | __global__ void k(int *x) { *x = 1; }
            toolkit | tex.2d      | __global__ void k(float *x, cudaTextureObject_t t) { *x = tex2D<float>(t, 1, 2); }
            toolkit | cvt.rn.satfinite.e4m3x2 | #include <cuda_fp8.h>~__global__ void k(__nv_fp8_e4m3 *y, float x) { *y = __nv_fp8_e4m3(x); }
            toolkit | cp.async    | #include <cuda_pipeline.h>~__global__ void k(int *x) { __shared__ int s; __pipeline_memcpy_async(&s, x, 4); }
            toolkit | .entry      | #include <thrust/sort.h>~#include <thrust/execution_policy.h>~__global__ void k(int *x) { thrust::sort(thrust::seq, x, x + 9); }
            toolkit | count       | #include <cuda_fp8.h>~__managed__ int count;~#if __CUDACC_VER_MAJOR__ >= 12~__global__ void k() { count++; }~#endif
            toolkit | .entry      | #include <mma.h>~#include <omp.h>~__global__ void k() {}~int threads() { return omp_get_max_threads(); }
            nvcc    | ld.global.cs | __global__ void k(int *x) { asm("ld.global.cs.s32 %0, [%1];" : "=r"(x[1]) : "l"(x) "r"(0)); }
            nvcc    | .entry      | #ifdef __NVCC__~__global__ void k() {}~#endif
            nvcc    | sust.b.2d   | __global__ void k(cudaSurfaceObject_t s) { surf2Dwrite(1.0f, s, 4, 2); }
            nvcc    | cudaGraphSetConditional | __global__ void k(cudaGraphConditionalHandle h) { cudaGraphSetConditional(h, 1); }
            nvcc    | .reqnctapercluster 2 | __global__ void __cluster_dims__(2, 1, 1) k(int *x) { *x = 1; }
            """)
    void eachFileTakesTheFirstRouteThatServesIt(String route, String instruction, String source) {
        GpuObject object = compile(cu(source.replace('~', '\n')));

        assertThat(object.properties()).containsEntry("route", route);
        assertThat(new String(object.bytes(), UTF_8)).contains(instruction);
    }

    @Test
    void whatClangCompilesAndTheTargetRefusesGoesOnToNvcc() {
        GpuObject object = compile(cu("""
                extern "C" __device__ unsigned __nv_clusterSizeInBlocks_impl();
                __global__ void k(unsigned *x) { *x = __nv_clusterSizeInBlocks_impl(); }"""));

        assertThat(object.properties()).containsEntry("route", "nvcc");
        assertThat(new String(object.bytes(), UTF_8)).contains("%cluster_nctarank");
    }

    @Test
    void theCommandLineForcesARouteAndAStandard() throws IOException {
        Path file = Files.writeString(folder.resolve("k.cu"), "static_assert(__cplusplus == 201402, \"\");" + PLAIN);
        Path out = folder.resolve("k.kiln");
        for (String route : List.of("builtin", "toolkit", "nvcc")) {
            Object toolkit = Needs.cudaToolkit();
            Cli.succeeds(Cli.run(
                    "compile", file, "-t", "sm_90", "--route", route, "--std=c++14", "--toolkit", toolkit, "-o", out));
            assertThat(Cli.succeeds(Cli.run("inspect", out))).contains("route: " + route, "standard: c++14");
        }
        Cli.fails(Cli.run("compile", file, "-t", "sm_90", "--route", "nvc", "-o", out), 2, "nvcc");
        Cli.fails(Cli.run("compile", file, "-t", "sm_90", "--std", "c++18", "-o", out), 1, "c++18", "c++17");
        Cli.fails(Cli.run("compile", file, "-t", "host", "--route", "nvcc", "-o", out), 1, "NVIDIA targets");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host  | auto    | c++17 | __device__ int concept, requires; const char *text = u8"a";
            host  | auto    | c++20 | template <class T> concept Any = true;
            sm_90 | toolkit | c++20 | template <class T> concept Any = true;
            """)
    void codeOfEitherStandardNeedsNoOption(String target, String route, String standard, String source) {
        assertThat(compile(cu(source + PLAIN).withRoute(route), target, options())
                        .properties())
                .containsEntry("standard", standard);
    }

    @ParameterizedTest
    @ValueSource(strings = {"toolkit", "nvcc"})
    void theCacheChecksHeadersAndNoShellSeesTheUsersText(String route) throws IOException {
        Path include = Files.createDirectory(folder.resolve("a b,`false`$(false)'"));
        Files.writeString(include.resolve("far.h"), "#define FAR 1000");
        Files.writeString(folder.resolve("near.h"), "#include <far.h>");
        Path file = Files.writeString(
                folder.resolve("k.cu"), "#include \"near.h\"\n__global__ void k(T *x) { *x = FAR + _N; }");
        KernelModule module = KernelModule.read(file)
                .withRoute(route)
                .withIncludeFolder(include)
                .withDefine("T=int")
                .withDefine("_N=max(1, (int)sizeof(\"`$x`\"))");
        List<String> steps = new ArrayList<>();
        var timed = options().withTimeListener((step, _, _) -> steps.add(step));

        assertThat(new String(compile(module).bytes(), UTF_8)).contains("1005");
        assertThat(compile(module, "sm_90", timed).properties()).containsEntry("route", route);
        assertThat(steps).doesNotContain("frontend");
        Files.writeString(include.resolve("far.h"), "#define FAR 2000");
        assertThat(new String(compile(module).bytes(), UTF_8)).contains("2005");
    }

    @Test
    void unpackingClangsHeadersDoesNotKeepAResultOutOfTheCache() throws IOException {
        Path file = Files.writeString(folder.resolve("k.cu"), PLAIN);
        Path cache = folder.resolve("cache");
        Object[] command = {
            "compile", file, "-t", "sm_90", "--route", "toolkit", "--toolkit", Needs.cudaToolkit(), "-o", file + ".kiln"
        };

        Cli.succeeds(Cli.fork(Map.of("KILN_CACHE_DIR", cache.toString()), command));

        assertThat(cache.resolve("kernels")).isNotEmptyDirectory();
    }

    @Test
    void nvccsKernelsHaveTheNamesAndTypesThatClangGives() {
        KernelModule module = cu("""
                #include <cuda_fp16.h>
                namespace ns {
                template <class T, unsigned N> __global__ void sum(const T *__restrict__, T, size_t, bool, char) {}
                template __global__ void sum<double, 4>(const double *, double, size_t, bool, char);
                }
                namespace { __global__ void hidden(volatile short *, float (*)[4], void (*)(int, int), int **) {} }
                extern "C" __global__ void plain(half *, long, unsigned char *, float) {}
                void launch() { hidden<<<1, 1>>>(0, 0, 0, 0); }""");

        assertThat(table(compile(module.withRoute("nvcc"))))
                .containsExactlyInAnyOrderElementsOf(table(compile(module)))
                .contains("ns::sum<double, 4>(ptr<f64>, f64, i64, i1, i8)", "plain(ptr<f16>, i64, ptr, f32)");
    }

    @Test
    void nvccInstantiatesTheNamedKernelInEachFormatThatItCan() {
        KernelModule module = cu("#include <stdint.h>\ntemplate <class T> __global__ void k(T *x) { *x = 1; }")
                .withRoute("nvcc")
                .withKernel("k<uint32_t>");
        for (Format format : List.of(Format.ASSEMBLY, Format.BINARY, Format.FATBIN)) {
            GpuObject object = compile(module, "sm_90", options().withFormat(format));
            assertThat(object.format()).isEqualTo(format);
            assertThat(table(object)).containsExactly("k<uint32_t>(ptr<i32>)");
        }
        assertThatThrownBy(() -> compile(module, "sm_90", options().withFormat(Format.OFFLOAD)))
                .hasMessageContainingAll("no LLVM bitcode", "cubin");
    }

    @Test
    void nvccsKernelsTakeASignatureAndTheTargetsFlags() {
        KernelModule module = cu("struct P { float a; int b; }; __global__ void k(P p, float *x) { *x /= p.a; }")
                .withRoute("nvcc");
        GpuObject object =
                compile(module.withSignature("struct<f32, i32>, ptr<f32>"), "nvptx:sm_90,fast,ftz", options());

        assertThat(table(object)).containsExactly("k(struct<f32, i32>, ptr<f32>)");
        assertThat(new String(object.bytes(), UTF_8)).contains("div.approx.ftz");
        assertThatThrownBy(() -> compile(module.withKernel("j"))).hasMessageContaining("no kernel named 'j'");
    }

    private static List<String> table(GpuObject object) {
        return object.kernels().stream()
                .map(KernelSignature::toString)
                .map(kernel -> kernel.replace("readonly ", ""))
                .toList();
    }
}
