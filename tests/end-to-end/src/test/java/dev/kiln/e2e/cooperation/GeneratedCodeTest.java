package dev.kiln.e2e.cooperation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the GPUs' code for cooperating threads must look like, read where there is no GPU to run it. */
class GeneratedCodeTest {
    private static final String WARP_SUM = """
            static void kernel(int[] at, float[] x, float[] out) {
                float sum = 0;
                for (int i = Gpu.threadIdX(); i < at.length; i += 32) {
                    for (int k = 0; k < 3; k++) sum += x[at[i] + k];
                }
                for (int d = 16; d > 0; d /= 2) sum += Gpu.shuffleDown(sum, d);
                if (Gpu.laneId() == 0) out[0] = sum;
            }""";

    private static KernelModule java(String kernel) {
        return KernelModule.of("java", "K.java", "import dev.kiln.gpu.Gpu; class K { " + kernel + " }");
    }

    private static GpuObject compile(KernelModule module, String target, CompileOptions options) {
        return Kiln.compiler()
                .compile(module, TargetAttribute.parse(target), options)
                .objects()
                .getFirst();
    }

    private static String assembly(KernelModule module, String target) {
        return new String(
                compile(module, target, CompileOptions.defaults().withFormat(Format.ASSEMBLY))
                        .bytes(),
                UTF_8);
    }

    @Test
    void inAWholeWarpAShuffleAndAnAddAreTwoInstructions(@TempDir Path folder) throws IOException {
        var options = CompileOptions.defaults().withFormat(Format.BINARY).withToolkit(Needs.cudaToolkit());
        Path cubin = Files.write(
                folder.resolve("k.cubin"),
                compile(java(WARP_SUM), "sm_90", options).bytes());
        List<String> names = Run.of(Needs.tool("cuobjdump"), "-sass", cubin)
                .output()
                .lines()
                .filter(line -> line.matches("\\s*/\\*\\p{XDigit}{4}\\*/.*"))
                .map(line -> line.replaceAll(".*?\\*/\\s*(?:@\\S+\\s+)?([A-Z0-9]+).*", "$1"))
                .toList();
        int first = names.indexOf("SHFL");
        assertThat(String.join(" ", names.subList(first, first + 9)))
                .isEqualTo("SHFL FADD SHFL FADD SHFL FADD SHFL FADD SHFL");
        // The lanes are brought together before the shuffles, and not where the failed checks end.
        assertThat(names.lastIndexOf("BSYNC")).isBetween(0, first);
    }

    @Test
    void noInputLanguageLeavesNvidiaToGuessTheLanes() {
        Needs.tool("mlir-opt", "mlir-opt-22");
        var cpp = KernelModule.of(
                "cu",
                "k.cu",
                "__global__ void k(int *x) { if (x[threadIdx.x]) *x = __shfl_up(*x, 1); *x = __any(*x); }");
        var mlir = KernelModule.of("mlir", "k.mlir", """
                gpu.module @m { gpu.func @k(%x: memref<?xi32>) kernel {
                  %t = gpu.thread_id x
                  %one = arith.constant 1 : i32
                  %width = arith.constant 32 : i32
                  %v = memref.load %x[%t] : memref<?xi32>
                  %some = arith.cmpi sgt, %v, %one : i32
                  %r = scf.if %some -> i32 {
                    %got, %valid = gpu.shuffle up %v, %one, %width : i32
                    scf.yield %got : i32
                  } else { scf.yield %v : i32 }
                  gpu.barrier
                  memref.store %r, %x[%t] : memref<?xi32>
                  gpu.return
                } }""");
        var java = java(
                "static void k(int[] x) { if (x[Gpu.laneId()] > 0) x[0] = Gpu.shuffleUp(x[0], 1); Gpu.barrier(); }");
        for (KernelModule module : List.of(cpp, mlir, java)) {
            assertThat(assembly(module, "sm_90"))
                    .as(module.name())
                    .containsPattern("(?s)vote\\.sync\\.ballot\\.b32\\s+(%r\\d+),.*shfl\\.sync\\.up\\.b32[^;]*, \\1;")
                    .doesNotContain("activemask");
        }
    }

    @Test
    void aShuffleThatCannotBeInlinedIsCompiledWithAWarning() {
        var module = KernelModule.of("cu", "k.cu", """
                __device__ int sum(int v, int d) { return d ? sum(v + __shfl_down(v, d), d / 2) * 3 : v; }
                __global__ void k(int *x) { x[threadIdx.x] = sum(x[threadIdx.x], x[32]); }""");
        assertThat(compile(module, "sm_90", CompileOptions.defaults().withFormat(Format.ASSEMBLY))
                        .warnings())
                .singleElement()
                .asString()
                .contains("spans whichever lanes are active");
    }

    @Test
    void aVendorsOwnSynchronisationComesBeforeTheVoteThatFollowsIt() {
        var module = KernelModule.of("cu", "k.cu", """
                __global__ void k(int *x) {
                  if (threadIdx.x & 1) { __syncwarp(); x[0] = __ballot(1); } else { x[2] = 1; __syncwarp(); x[1] = __ballot(1); }
                }""");
        String ptx = assembly(module, "sm_90");
        assertThat(ptx.lastIndexOf("bar.warp.sync")).isBetween(0, ptx.indexOf("vote.sync"));
    }

    @Test
    void irThatControlsItsOwnConvergenceStillCompiles() {
        var module = KernelModule.of("ll", "k.ll", """
                declare i64 @kiln.ballot(i1) convergent
                define void @k(ptr %out, i1 %vote) convergent "kiln.kernel" {
                  %entry = call token @llvm.experimental.convergence.entry()
                  %votes = call i64 @kiln.ballot(i1 %vote) ["convergencectrl"(token %entry)]
                  store i64 %votes, ptr %out
                  ret void
                }""");
        assertThat(assembly(module, "sm_90")).contains("vote.sync.ballot");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | int j = 0; while (j < 128) sum += s[j++];
            false | int j = 0; do { sum += s[j]; j++; } while (j < in.length);
            false | for (int j = 0; j < Math.min(128, in.length); j++) { if (s[j] == 0) break; sum++; }
            false | for (int j = 0, n = s[0]; j < n; j++) sum += in[j];
            false | for (int x = in[0]; x != 1; sum++) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
            false | for (long j = 0; j < in.length; j += Gpu.blockDimX()) { Gpu.barrier(); sum += s[0]; }
            false | for (int i = 0; i < in.length; i += Gpu.blockDimX()) { Gpu.barrier(); out[0]++; }
            true  | for (int i = 0; i < in.length; i += out[1]) { Gpu.barrier(); out[0]++; }
            true  | for (int i = 0; out[1] < in.length; i++) { Gpu.barrier(); out[0]++; }
            true  | for (int x = s[0]; x != 1; sum++) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
            true  | for (int j = 0, step = s[0] > 0 ? 1 : 0; j < 128; j += step) sum += s[j];
            true  | for (boolean done = false; !done; sum++) if (s[sum & 127] > 0) done = true;
            true  | for (int j = 0; j < s[0]; j++) Gpu.barrier();
            true  | for (long j = 0; j < Long.MAX_VALUE; j++) if (Gpu.atomicAdd(s, 0, 0) != 0) break;
            """)
    void onlyALoopThatAFailedThreadCouldKeepGoingPolls(boolean polls, String loop) {
        var module = java("static void k(int[] in, int[] out) { int[] s = Gpu.sharedInts(128);"
                + " s[Gpu.threadIdX()] = in[1]; Gpu.barrier(); int sum = 0; " + loop + " out[0] = sum; }");
        assertThat(assembly(module, "sm_90").contains("ld.volatile")).isEqualTo(polls);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx942  | if (Gpu.threadIdX() == 0) s[0] = data[data[1]]; do Gpu.barrier(); while (s[0] == 0);
            gfx1100 | if (Gpu.threadIdX() == 0) s[0] = data[data[1]]; do Gpu.barrier(); while (s[0] == 0);
            gfx942  | for (boolean f = false; !f; ) if (Gpu.atomicCompareAndSet(s, 0, 0, 1)) { data[s[1]]++; Gpu.atomicExchange(s, 0, 0); f = true; }
            gfx1201 | while (!Gpu.atomicCompareAndSet(s, 0, 0, 1)) {} data[s[1]]++; Gpu.atomicExchange(s, 0, 0);
            """)
    void onAmdAFailureIsKnownBeforeTheOtherLanesLookForIt(String chip, String body) {
        List<String> code = instructions(
                assembly(java("static void k(int[] data) { int[] s = Gpu.sharedInts(2); " + body + " }"), chip));
        int[] claims = find(code, "(flat|global)_store_(dword|b32) .* offset:4\\b.*");
        int[] polls = find(code, "(flat|global)_load_(dwordx2|b64) .*(sc1|dlc|SCOPE_SYS)");
        assertThat(claims).isNotEmpty();
        assertThat(polls).hasSize(1);
        for (int claim : claims) {
            assertThat(reachableFrom(code, claim).get(polls[0]))
                    .as(code.get(claim))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100"})
    void onAmdAThreadThatReturnsStoresBeforeTheBarrier(String chip) {
        var module = java("""
                static void k(int[] out) {
                    int[] s = Gpu.sharedInts(1);
                    if (Gpu.threadIdX() == 1) { s[0] = out.length; return; }
                    Gpu.barrier();
                    out[Gpu.threadIdX()] = s[0] + Gpu.atomicAdd(s, 0, 1);
                }""");
        List<String> code = instructions(assembly(module, chip));
        assertThat(reachableFrom(code, find(code, "ds_(write|store)_b32 .*")[0]).get(find(code, "s_barrier")[0]))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx90a", "gfx1100"})
    void onAmdNoAtomicTouchesTheFaultRecord(String chip) {
        var optimized = new StringBuilder();
        var options = CompileOptions.defaults()
                .withFormat(Format.ASSEMBLY)
                .withStageListener(Stage.OPTIMIZED, (_, _, text) -> optimized.append(text));
        compile(java(WARP_SUM), chip, options);
        assertThat(optimized
                        .toString()
                        .lines()
                        .filter(line -> line.contains(" cmpxchg ") || line.contains(" atomicrmw ")))
                .isNotEmpty()
                .allMatch(line -> line.contains("@kiln.fault.writing"));
    }

    @Test
    void onAmdLevelZeroNeedsNoHostcallAndSpillsNoScalars() {
        assertThat(assembly(java(WARP_SUM), "gfx1201,O=0")).doesNotContain("hidden_hostcall_buffer", "v_writelane");
    }

    @Test
    void javasAtomicsAndFenceSpanTheDeviceAlone() {
        var module = java("static void k(int[] x) { Gpu.atomicMax(x, 0, Gpu.globalIdX()); Gpu.fence(); x[1] = 1; }");
        assertThat(assembly(module, "sm_90")).contains("fence.sc.gpu").doesNotContain(".sys");
        assertThat(assembly(module, "gfx90a")).contains("global_atomic_smax").doesNotContainPattern("cmpswap\\s");
    }

    private static List<String> instructions(String assembly) {
        return assembly.lines().map(line -> line.replaceAll(";.*", "").strip()).toList();
    }

    private static int[] find(List<String> code, String pattern) {
        return IntStream.range(0, code.size())
                .filter(line -> code.get(line).matches(pattern))
                .toArray();
    }

    private static BitSet reachableFrom(List<String> code, int start) {
        var reached = new BitSet();
        var pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            int line = pending.pop();
            String[] words = code.get(line).split("\\s+", -1);
            if (!reached.get(line) && !words[0].equals("s_endpgm")) {
                reached.set(line);
                if (words[0].matches("s_c?branch.*")) {
                    pending.push(code.indexOf(words[1] + ":"));
                }
                if (!words[0].equals("s_branch")) {
                    pending.push(line + 1);
                }
            }
        }
        return reached;
    }
}
