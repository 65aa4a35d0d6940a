package dev.kiln.e2e.headers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Host code may call anything of a vendor's. Its launches still count, and device code is still checked. */
class HostCodeTest {
    private static final String KERNEL = "template <class T> __global__ void fill(T *x, int n) { *x = n; }\n";
    private static final String INSTANCE = "_Z4fillIfEvPT_i";

    private Sources sources;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        sources = new Sources(folder);
    }

    @ParameterizedTest
    @CsvSource({"cuda, cu, host", "cuda, cu, gfx942", "hip, hip, gfx942", "hip, hip, sm_90"})
    void aProgramUsesAnyOfTheRuntimeApi(String api, String language, String target) {
        sources.write("check.h", """
                #define CHECK(call) do { apiError_t e = call; if (e != apiSuccess) exit(e); } while (0)
                struct Plan { apiGraph_t graph; apiGraphExec_t exec = nullptr; };
                inline int slots(apiPointerAttributes *a) { return a->type == apiMemoryTypeDevice ? 2 * a->device : 0; }
                """.replace("api", api));
        String program = KERNEL
                + """
                #include "check.h"
                static apiMemPool_t pool;
                void done(apiStream_t, void *) {}
                int main() {
                  Plan plan;
                  struct Properties device;
                  apiMemcpy3DParms copy = {0};
                  struct apiResourceDesc resource;
                  apiArray *array;
                  apiPitchedPtr pitched;
                  apiPointerAttributes attributes;
                  memset(&resource, 0, sizeof(apiResourceDesc));
                  resource.res.linear.desc = apiCreateChannelDesc<float4>();
                  copy.extent = make_apiExtent(device.maxTexture3D[0], slots(&attributes), device.pciBusID + 1);
                  CHECK(apiStreamBeginCapture(apiStreamPerThread, apiStreamCaptureModeGlobal));
                  CHECK(apiMallocArray(&array, &resource.res.linear.desc, 4, 4, apiArraySurfaceLoadStore | apiArrayLayered));
                  CHECK(apiCallOfTheFuture(pool, &plan.graph, done));
                  if (!apiGraphLaunch(plan.exec, 0) || copy.extent.width > 3) printf("%d", device.cooperativeLaunch);
                  fill<<<device.maxBlocksPerMultiProcessor * 2, 1, 0, apiStreamLegacy>>>((float *)pitched.ptr, pitched.pitch);
                }
                """.replace("Properties", api.equals("hip") ? "hipDeviceProp_t" : "cudaDeviceProp")
                        .replace("api", api);
        assertThat(Cli.succeeds(sources.compile("k." + language, program, target)))
                .contains(INSTANCE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fill<<<1, 1, 0, cudaStreamDefault>>>(x, 1);",
                "cudaKernelNodeParams node = {}; node.func = (void *)fill<float>;",
                "switch (cudaGetLastError()) { case cudaErrorAssert: case cudaErrorInvalidPtx: fill<<<1, 1>>>(x, 1); }",
                "constexpr unsigned flags = cudaHostAllocMapped; fill<<<1, 1>>>(x, flags);"
            })
    void aMentionAmongUnknownNamesInstantiatesTheKernel(String body) {
        assertThat(Cli.succeeds(compileHostFunction(body))).contains(INSTANCE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cudaLaunchConfig_t config = {.gridDim = 1, .blockDim = {8, 8}}; cudaLaunchKernelEx(&config, fill<float>, x, 1);",
                "if (cudaMemcpyPeer({1}, 2)) return; else fill<<<1, 1>>>(x, 1);"
            })
    void aMentionBesideWhatIsLeftOutInstantiatesTheKernel(String body) {
        Run run = compileHostFunction(body);
        assertThat(run.output()).contains(INSTANCE);
        assertThat(run.err().lines()).singleElement().asString().contains("k.cu:2:", "warning", "leaves it out");
    }

    private Run compileHostFunction(String body) {
        return sources.compile("k.cu", KERNEL + "void f(float *x) { " + body + " }", "host");
    }

    @Test
    void hipLaunchesByAFunctionOnRequest() {
        String program = """
                #define HIP_TEMPLATE_KERNEL_LAUNCH
                #include <hip/hip_runtime.h>
                template <int A, int B, class T> __global__ void k(T *x) { *x = A + B; }
                void f(int *x) { hipLaunchKernelGGL(k<3, 4>, 1, 1, 0, hipStreamDefault, x); }
                """;
        assertThat(sources.run("k.hip", program, "i32[1]=0")).isEqualTo("7");
    }

    @Test
    void theStandardLibraryAndMissingHostLibrariesMix() {
        String program = """
                #include <cublas_v2.h>
                #include <cufft.h>
                #include <GL/glew.h>
                #include <iostream>
                #include <nvtx3/nvToolsExt.h>
                #include <omp.h>
                #include <vector>
                __global__ void k(int *x) { cufftComplex z = make_cuComplex(3, 4); *x = cuCabsf(z); }
                int main() {
                  std::vector<cudaGraphNode_t> nodes(omp_get_num_procs());
                  cublasHandle_t blas;
                  nvtxRangePushA("product");
                  GLuint buffer;
                  glGenBuffers(std::size_t(1), &buffer);
                  cudaFuncAttributes attributes;
                  std::cout << attributes.numRegs << cublasSgemm(blas, CUBLAS_OP_N, nodes.data()) << std::endl;
                }
                """;
        assertThat(sources.run("k.cu", program, "i32[1]=0")).isEqualTo("5");
    }

    @Test
    void whatNoStandInSatisfiesIsLeftOutWithAWarning() {
        Run run = sources.compile("k.cu", KERNEL + """
                void read(size_t *);
                void f(float *x) {
                  cudaExtent extent;
                  /* é; } */ for (int i = 0; i < 2; i++) puts("}"), read(&extent.width);
                  enum cudaLimit limit =
                #if 1
                      cudaLimitMallocHeapSize;
                #endif
                  fill<<<1, 1>>>(x, limit);
                }
                """, "host");
        assertThat(run.output()).contains(INSTANCE);
        assertThat(run.err()).contains("k.cu:5:", "leaves it out", "name that instance");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            __global__ void k(int *x) { *x = mistake; }                                     | 'mistake'
            __global__ void k(int *x) { *x = cudaLimitStackSize; }                          | 'cudaLimitStackSize'
            __global__ void k(int *x) { if (cudaGraphLaunch(x, 0)) *x = 1; }                | 'cudaGraphLaunch'
            __global__ void k(int *x) { *x = sizeof(cudaExtent); }                          | 'cudaExtent'
            struct S { cudaExtent e; int n; }; __global__ void k(int *x) { *x = __builtin_offsetof(S, n); } | 'cudaExtent'
            template <int N> __global__ void k() {} void g() { cudaUUID_t id; k<sizeof(id)><<<1, 1>>>(); } | 'cudaUUID_t'
            __global__ void k(cudaExtent extent) {}                                         | 'cudaExtent'
            struct S { cudaGraph_t g; int n; }; __global__ void k(S *s) { s->n = 1; }       | 'cudaGraph_t'
            constexpr int n = cudaLimitStackSize; __global__ void k(int *x) { *x = n; }     | 'cudaLimitStackSize'
            __host__ __device__ int f() { return *1; } __global__ void k(int *x) { *x = f(); } | indirection
            void f(float *x) { fill<<<1, 1>>>(x); }                                         | 'fill'
            template <class F> __global__ void k(F f) { f(); } void g() { k<<<1, 1>>>([] { *1; }); } | indirection
            """)
    void anErrorInDeviceCodeOrALaunchIsStillAnError(String code, String message) {
        Run run = sources.compile("k.cu", KERNEL + code + "\nint main() { cudaProfilerStart(); }", "host");
        Cli.fails(run, 1, "k.cu:2:", message);
        assertThat(run.err()).doesNotContain("__kiln", "cudaProfilerStart");
    }

    @Test
    void aConditionThatIsLeftOutIsWarnedOf() {
        String program = KERNEL + """
                template <class T, int flags> int go(T *x) { fill<<<1, 1>>>(x, T(1)); return 0; }
                int main() { fill<<<1, 1>>>((float *)0, 1); if (go<double, cudaHostAllocMapped>(0)) return 1; }
                """;
        assertThat(sources.compile("k.cu", program, "host").err()).contains("warning", "leaves it out");
    }

    @Test
    void aRocmLibraryIsNamedWithItsRemedy() {
        Cli.fails(
                sources.compile("k.hip", "#include <rocprim/rocprim.hpp>\n" + KERNEL, "gfx942"),
                1,
                "k.hip:1:",
                "hipcc");
    }

    @Test
    void aRealHeaderThatAppearsReplacesItsStandIn() {
        String program =
                "#include \"cublas_v2.h\"\n#ifndef N\n#define N 1\n#endif\n__global__ void k(int *x) { *x = N; }";
        assertThat(sources.run("k.cu", program, "i32[1]=0")).isEqualTo("1");
        sources.write("cublas_v2.h", "#define N 2");
        assertThat(sources.run("k.cu", program, "i32[1]=0")).isEqualTo("2");
    }
}
