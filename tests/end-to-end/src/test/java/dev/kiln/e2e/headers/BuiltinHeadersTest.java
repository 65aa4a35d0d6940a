package dev.kiln.e2e.headers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What people write, and Kiln's own headers must take. {@link VendorAgreementTest} checks the numbers' meaning. */
class BuiltinHeadersTest {
    private static final String EVERYTHING = """
            #include <cooperative_groups.h>
            #include <cuComplex.h>
            #include <cuda_bf16.h>
            #include <cuda_fp16.h>
            #include <hip/hip_bfloat16.h>
            #include <hip/hip_math_constants.h>
            """;

    private Sources sources;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        sources = new Sources(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"unit.hip", "ported.cu"})
    void oneValueFillsAHipVector(String name) {
        String source = """
                #include <hip/hip_runtime.h>
                __global__ void unit(float2 *p, float low, float width) {
                  p[threadIdx.x] = (p[threadIdx.x] - float2(low)) / float2(width);
                }""";
        assertThat(sources.run(name, source, "--block", 2, "f32[4]=1,3,5,9", "f32=1", "f32=8"))
                .isEqualTo("0.0 0.25 0.5 1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int2 v = {0}; v += int2(3)                    | 3 3
            __shared__ union { int2 v; long n; } u; u.n = 7; int2 v = u.v | 7 0
            """)
    void aHipVectorIsInitialisedAsAStructToo(String code, String result) {
        assertThat(sources.run("k.hip", "__global__ void k(int2 *x) { " + code + "; *x = v; }", "i32[2]=0"))
                .isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *x = {.x = 1, .y = 2}; *x *= 2                                    | 2 4
            int2 all[] = {1, 2, 3, 4}; *x = all[1]                            | 3 4
            int2 v = {5}; *x = v                                              | 5 0
            *x = {5}                                                          | 5 0
            x->x = second({.x = 1, .y = 2})                                   | 2 0
            *x = {5}; *x += int2(1, 2)                                        | 6 2
            *x = {5}; struct A { int n; }; x->y = A(3).n                      | 5 3
            *x = {5}; x->y = requires { x->y; }                               | 5 1
            """)
    void aHipFileMayUseVectorsAsStructsAndIsWarned(String code, String result) {
        String source = """
                __device__ int second(int *, int *); __device__ int second(int2 v) { return v.y; }
                __global__ void k(int2 *x) { %s; }""".formatted(code);
        Run run = sources.launch("k.hip", source, "i32[2]=0");
        assertThat(run.output()).isEqualToNormalizingWhitespace(result);
        assertThat(run.err()).contains("warning", "k.hip:2:", "CUDA's vectors");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*x = int2(3);",
                "int2 v(3); *x = v;",
                "*x = int2(1, 2) + static_cast<int2>(3);",
                "*x = [](auto v) { return v + decltype(v)(3); }(int2(1, 2));",
                "auto f = []<class T>(T v) requires true { return T(3); }; *x = f(*x);"
            })
    void aVectorIsNeverHalfFilledInSilence(String code) {
        String kernel = "\n__global__ void k(int2 *x) { " + code + " }";
        assertThat(sources.run("k.hip", kernel, "i32[2]=0")).isIn("3 3", "4 5");
        Path file = sources.write("k.hip", "int2 plain = {.x = 1};" + kernel);
        Cli.fails(
                Cli.run("compile", file, "-t", "host", "--std", "c++20", "-f", "isa", "-o", "-"),
                1,
                "k.hip:2:",
                "CUDA's vectors");
    }

    @ParameterizedTest
    @CsvSource({"gfx942, 32", "sm_90, 16", "host, 16"})
    void theWidestVectorsAreAlignedAsTheTargetsVendorHasThem(String target, int bytes) {
        String source = "static_assert(alignof(double4) == %d && alignof(long4) == %d); __global__ void wide() {}"
                .formatted(bytes, bytes);
        assertThat(Cli.succeeds(sources.compile("k.hip", source, target))).contains("wide");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int2 operator*(int2, int2) { return {7, 8}; }                     | *x = *p * *p + *p * 2  | 11 14
            int2 operator*(int, const int2 &) { return {7, 8}; }              | *x = 2 * *p + *p * *p  | 11 17
            void operator+=(int2 &a, int2) { a.x = 7; }                       | *p += *p               | 7 3
            int2 operator-(int2) { return {7, 8}; }                           | *x = -*p + ~*p         | 4 4
            """)
    void aFilesOwnOperatorServesWhatIsDerivedFromAVector(String operator, String code, String result) {
        String source = "struct D : int2 {}; __device__ %s __global__ void k(int2 *x) { D *p = (D *)x; %s; }"
                .formatted(operator, code);
        assertThat(sources.run("k.hip", source, "i32[2]=2,3")).isEqualTo(result);
    }

    @Test
    void hipSourceSeesAVersion() {
        String source = """
                __global__ void k(int *x) {
                #if HIP_VERSION_MAJOR >= 5 && HIP_VERSION > 50000000
                  x[0] = HIP_VERSION, x[1] = HIP_VERSION_MINOR, x[2] = HIP_VERSION_PATCH;
                #endif
                }""";
        assertThat(sources.run("k.hip", source, "i32[3]=9")).isEqualTo("60200000 2 0");
        assertThat(sources.run("k.cu", source, "i32[3]=9")).isEqualTo("9 9 9");
    }

    @Test
    void halvesPassThroughVolatileMemory() {
        String source = """
                #include <cuda_fp16.h>
                __global__ void stage(half *x) {
                  __shared__ half tile[4];
                  volatile half *staged = tile;
                  staged[threadIdx.x] = x[threadIdx.x];
                  __syncthreads();
                  half h = staged[3 - threadIdx.x];
                  x[threadIdx.x] = h < half(0) ? -h : h;
                }""";
        assertThat(sources.run("k.cu", source, "--block", 4, "f16[4]=1,-2,3,-4"))
                .isEqualTo("4.0 3.0 2.0 1.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            __device__ float lerp(float a, float b, float t) { return 7; }                  | lerp(1.f, 3.f, .5f)     | 7
            using namespace std; __device__ float lerp(float, float, float) { return 7; }   | lerp(1.f, 3.f, .5f)     | 7
            struct A;                                                                       | lerp(1.f, 3.f, .5f)     | 2
            struct A { int n; __device__ A(int n = 4) : n(n) {} };                          | (new (x) A(3))->n       | 3
            struct A { int n; __device__ A(int n = 4) : n(n) {} };                          | (new (x) A[1])->n       | 4
            """)
    void theStandardLibraryLeavesRoomForDeviceCode(String declarations, String value, String result) {
        String source = "#include <math.h>\n#include <vector>\n" + declarations;
        assertThat(sources.run("k.cu", source + "__global__ void k(int *x) { *x = " + value + "; }", "i32[1]=0"))
                .isEqualTo(result);
    }

    @Test
    void theStandardComplexNumbersMultiplyAndDivide() {
        String source =
                "#include <complex>\n__global__ void k(std::complex<float> *z) { z[0] *= z[1], z[1] = z[0] / z[2]; }";
        assertThat(sources.run("k.cu", source, "f32[6]=1,2,3,4,0,5")).isEqualTo("-5.0 10.0 2.0 1.0 0.0 5.0");
    }

    @Test
    void aFileMayDefineWhatTheRareHeadersHave() {
        String source = EVERYTHING + """
                __device__ int2 operator-(int2) { return int2(1); }
                __device__ bool operator==(const int2 &, const int2 &) { return true; }
                __device__ half __hmax_nan(half, half) { return 10; }
                __device__ nv_bfloat16 atomicAdd(nv_bfloat16 *, nv_bfloat16) { return 100; }
                __global__ void k(int *x) {
                  *x = (-int2(5)).x + (int2(1) == int2(2)) + int(__hmax_nan(half(1), half(2))) + __uhadd(1000, 1000);
                  *x += int(atomicAdd((nv_bfloat16 *)x, 1));
                }""";
        assertThat(sources.run("k.hip", source, "i32[1]=0")).isEqualTo("1112");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            __bitextract_u32(0xabcd, 4, 8) + __bitinsert_u32(0xf000, 0x11, 8, 4)            | 61884
            __funnelshift_lc(1, 2, 40) + 10 * __funnelshift_rc(1, 2, 40) + __rhadd(-3, 0)   | 20
            ilogbf(*x + 1000) + norm4d(1, 2, 2, 4) + 100 * HIP_PI_F                         | 328
            unsafeAtomicAdd(x, 4) + __ldcg(x) + __ldcv((char3 *)x).x                        | 8
            atomicAdd((nv_bfloat16 *)x + 1, 3) + atomicAdd((nv_bfloat162 *)x, {1, 2}).y     | 3
            int(__hfma_relu(half(-2), half(3), half(1))) + int(__hcmadd(half2(1, 2), half2(3, 4), half2(0, 1)).y) | 11
            __HIP_ARCH_HAS_WARP_SHUFFLE__ + (managed += 2)                                  | 8
            """)
    void rareFunctions(String value, String result) {
        String source = EVERYTHING + "__managed__ int managed = 5; __global__ void k(int *x) { *x = " + value + "; }";
        assertThat(sources.run("k.hip", source, "i32[1]=0")).isEqualTo(result);
    }

    @Test
    void groupsOfEveryKindCooperate() {
        String source = EVERYTHING + """
                using namespace cooperative_groups;
                __device__ int place(thread_group group) { group.sync(); return 100 * group.size() + group.thread_rank(); }
                __global__ void k(int *x) {
                  thread_block block = this_thread_block();
                  thread_block_tile<16, thread_block> wide = tiled_partition<16>(block);
                  auto small = tiled_partition<4>(wide);
                  int t = block.thread_rank(), same, all[] = {
                      place(block), place(wide), place(tiled_partition(block, 8)),
                      int(10 * small.meta_group_size() + small.meta_group_rank()), exclusive_scan(small, t),
                      reduce(labeled_partition(wide, t % 3), t, plus<int>()), int(binary_partition(wide, t > 50).size()),
                      (__match_all_sync(~0u, t / 32, &same), same), 0, 0};
                  if (t % 5 == 4) {
                    coalesced_group active = coalesced_threads();
                    all[8] = active.shfl_down(t, 1) + 100 * active.thread_rank(), all[9] = active.ballot(t > 50);
                  }
                  if (t == 54) memcpy(x, all, sizeof all);
                }""";
        assertThat(sources.run("k.cu", source, "--block", 64, "i32[10]=0"))
                .isEqualTo("6454 1606 806 41 105 333 13 1 459 48");
    }

    @Test
    void aChipOfWideWavesHasAConstantSizeAndWideTiles() {
        String source = EVERYTHING + """
                static_assert(warpSize == 64);
                namespace cg = cooperative_groups;
                __global__ void k(long *x) { *x = cg::tiled_partition<warpSize>(cg::this_thread_block()).ballot(*x); }""";
        assertThat(Cli.succeeds(sources.compile("k.hip", source, "gfx942"))).contains("v_cmp_ne_u32");
        Cli.fails(sources.compile("k.hip", source, "gfx1100"), 1, "k.hip:7:");
    }

    @ParameterizedTest
    @CsvSource({
        "sm_90, c++11, add.rp.f32",
        "gfx942, c++17, v_add_f32",
        "sm_70, c++14, div.rm.f64",
        "gfx1100, c++20, v_div_fixup_f64"
    })
    void allOfItCompilesForTheVendorsUnderShortMacros(String target, String standard, String instruction) {
        if (target.startsWith("sm_")) {
            Needs.cudaToolkit();
        }
        Path file = sources.write("k.hip", EVERYTHING + """
                __global__ void k(float *x, double *y, half2 *h, nv_bfloat162 *b, hipComplex *z) {
                  *x = __fadd_ru(x[1], x[2]), *y = __ddiv_rd(y[1], y[2]), *z = hipCdivf(z[1], -z[2]);
                  *h = __hfma2_sat(h[1], h[2], __hlt2(h[3], half2(__float2half_rd(*x), 1)));
                  atomicAdd(b, __hfma2(b[1], b[2], __ldcg(b + 3)));
                  __nanosleep(cooperative_groups::coalesced_threads().shfl(threadIdx.x, 1));
                }""");
        assertThat(Cli.succeeds(Cli.run(
                        "compile",
                        file,
                        "-t",
                        target,
                        "--std",
                        standard,
                        "-DT=float",
                        "-DN=4",
                        "-DV=1",
                        "-DA=2",
                        "-DR=3",
                        "-f",
                        "isa",
                        "-o",
                        "-")))
                .contains(instruction);
    }
}
