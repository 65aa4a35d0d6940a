package dev.kiln.e2e.cuda;

import static dev.kiln.e2e.cuda.Sources.compile;
import static dev.kiln.e2e.cuda.Sources.cu;
import static dev.kiln.e2e.cuda.Sources.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kiln.e2e.cli.Cli;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these sources a '~' stands for a line break. */
class CppErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sm_90  | 3 | 'oops'                  | #include <mma.h>~~__global__ void k() { oops(); }
            sm_90  | 3 | "oops"                  | __global__ void k(cudaSurfaceObject_t s) {~surf2Dwrite(1, s, 0, 0);~oops(); }
            sm_90  | 2 | conda-forge libnvjpeg-dev | #include <mma.h>~#include <nvjpeg_absent.h>
            gfx942 | 1 | only .cu files on NVIDIA | #include <mma.h>~__global__ void k() { nvcuda::wmma::f(); }
            sm_90  | 2 | dynamic parallelism     | __global__ void child() {}~__global__ void k() { child<<<1, 1>>>(); }
            host   | 2 | dynamic parallelism     | __global__ void child() {}~__global__ void k() { child<<<1, 1>>>(); }
            sm_90  | 3 | This is in              | #include <cuda/std/array>~struct Open;~cuda::std::array<Open, 2> pair;
            sm_90  | 3 | is undefined            | __device__ int absent();~__device__ int f() {~return absent(); }~__global__ void k(int *x) { *x = f(); }
            host   | 2 | no matching function    | __global__ void k(float *x) {~__syncthreads_count(x, x); }
            host   | 3 | expected '>'            | #include <hip/hip_runtime.h>~template <int, int> __global__ void k() {}~__device__ void f() { hipLaunchKernelGGL(k<1, 2>, 1, 1, 0, 0); }
            host   | 2 | cudaStream_t            | __global__ void k(cudaStream_t s, float *x) {~*x = s; }
            """)
    void theErrorIsAtTheUsersLineFromTheRouteThatGotFurthest(String target, int line, String words, String source) {
        var options = options();
        CompileException failure = catchThrowableOfType(
                CompileException.class, () -> compile(cu(source.replace('~', '\n')), target, options));

        Diagnostic first = failure.diagnostics().getFirst();
        assertThat(first.toString()).startsWith("k.cu:" + line + ":").contains(words);
        assertThat(failure.getMessage()).doesNotContain("kiln-headers", "__kiln", "kiln-input");
    }

    @Test
    void withNoToolkitTheErrorSaysHowToGetOne(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("k.cu"), "\n__global__ void k(float *x, long t) { *x = tex1Dfetch<float>(t, 1); }");

        Cli.fails(
                Cli.fork(Map.of("KILN_TOOLKITS", ""), "compile", file, "-t", "sm_90", "-f", "ptx", "-o", "-"),
                1,
                file + ":2:",
                "no CUDA headers were found",
                "conda install");
    }

    @Test
    void manyWarningsDoNotHideAnError() {
        String source = "#warning noise\n".repeat(30) + "__global__ void k() { oops(); }";
        var options = options();

        assertThat(catchThrowableOfType(CompileException.class, () -> compile(cu(source), "host", options)))
                .hasMessageContainingAll("k.cu:31:", "'oops'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            host; true; #if __CUDA_ARCH__ >= 530~x++
            gfx942; true; #if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 530) // half!~x++
            host; true; #ifdef __CUDA_ARCH__~x++
            sm_90; false; #if __CUDA_ARCH__ >= 530~x++
            host; false; #if __CUDA_ARCH__ >= 530~x++,~#else~x--
            host; false; #if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 530~x++
            host; false; #if __CUDA_ARCH__ < 600~x++
            host; false; #if __CUDA_ARCH__ >= 530~#define FAST 1 /* a~comment */
            """)
    void codeThatOnlyNvidiaGetsIsWarnedOf(String target, boolean warned, String code) {
        String source = "__global__ void k(int x) {\n" + code.replace('~', '\n') + "\n#endif\n; }";

        List<Diagnostic> warnings = compile(cu(source), target, options()).warnings();

        assertThat(warnings)
                .hasSize(warned ? 1 : 0)
                .allMatch(warning -> warning.line() == 2 && warning.message().contains("left out"));
    }
}
