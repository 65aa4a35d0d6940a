package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandTest {
    private static final String SUM_ARGUMENTS = " --grid 4 --block 256 --print 1 f32[1000]=iota f32[4]=0 i32=1000";
    private static final String SUMS = "32640.0\n98176.0\n163712.0\n204972.0\n";
    private static final String IDLE = "define void @idle(ptr %p) \"kiln.kernel\" {\n ret void\n}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"portable-block-sum.ll", "clang20-block-sum.ll", "clang22-block-sum.ll"})
    void sumsARaggedGridOnTheHost(String input) {
        assertThat(succeeds(run(line("run ? --device host" + SUM_ARGUMENTS, Inputs.copy(input, folder)))))
                .isEqualTo(SUMS);
    }

    @Test
    void sanitizesSourceAndRefusesCodeThatItCannotCheck() throws IOException {
        Path sum = Inputs.copy("portable-block-sum.ll", folder);
        assertThat(succeeds(run(line("run ? --sanitize" + SUM_ARGUMENTS, sum)))).isEqualTo(SUMS);
        Path file = write("past.cu", "__global__ void k(int *x) {\n  x[threadIdx.x] = 1;\n}");
        fails(run(line("run ? --sanitize --block 4 --print 0 i32[3]=0", file)), 1, "thread (3, 0, 0)", "past.cu:2");
        Path kiln = folder.resolve("sum.kiln");
        succeeds(run(line("compile ? -t host -o ?", sum, kiln)));
        fails(run(line("run ? --sanitize" + SUM_ARGUMENTS, kiln)), 1, "not compiled for the sanitizer");
    }

    @Test
    void picksTheHostsObjectFromAKilnFile() {
        Path kiln = folder.resolve("sum.kiln");
        Path sum = Inputs.copy("portable-block-sum.ll", folder);
        succeeds(run(line("compile ? -t gfx942 -t host -o ?", sum, kiln)));
        assertThat(succeeds(run(line("run ? --device host:0" + SUM_ARGUMENTS, kiln))))
                .isEqualTo(SUMS);
        fails(run(line("run ? --device host -t gfx942" + SUM_ARGUMENTS, sum)), 1, "gfx942", "host");
    }

    @Test
    @Tag("gpu")
    void runsSourceAndEachFinishedFormOnAGpu() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        Path sum = Inputs.copy("portable-block-sum.ll", folder);
        assertThat(succeeds(run(line("run ? --device cuda" + SUM_ARGUMENTS, sum))))
                .isEqualTo(SUMS);
        for (String words : List.of("sum.ptx -f ptx", "sum.fatbin -f fatbin", "sum.kiln -t sm_120")) {
            Path file = folder.resolve(words.substring(0, words.indexOf(' ')));
            run(line("compile ? -t sm_75 -o ?" + words.substring(words.indexOf(' ')), sum, file))
                    .output();
            assertThat(succeeds(run(line("run ? --device cuda" + SUM_ARGUMENTS, file))))
                    .as(words)
                    .isEqualTo(SUMS);
        }
    }

    @Test
    void runsGeluWithASignatureAndPlainBuffers() {
        String out = succeeds(run(line(
                "run ? --device host --signature ? --block 4 --print 2 i64=3 f32[3]=-1,0,2 f32[3]=0",
                Inputs.copy("mlir22-gelu.ll", folder),
                "i64, memref<?xf32>, memref<?xf32>")));
        assertThat(out.lines().mapToDouble(Double::parseDouble).toArray())
                .containsExactly(new double[] {-Math.exp(Math.tanh(-1)), 0, 2 * Math.exp(Math.tanh(2))}, within(1e-5));
    }

    @Test
    void passesAGridOfThreeDimensionsSharedBytesAndASubgroupSize() throws IOException {
        Path file = write("shape.ll", """
                @tile = external addrspace(3) global [0 x i32]
                define void @shape(ptr %p) "kiln.kernel" {
                  %z = call i32 @kiln.block_id.z()
                  %y = call i32 @kiln.thread_id.y()
                  %w = call i32 @kiln.subgroup_size()
                  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %y
                  store volatile i32 %w, ptr addrspace(3) %mine
                  %v = load volatile i32, ptr addrspace(3) %mine
                  %to = getelementptr [2 x i32], ptr %p, i32 %z, i32 %y
                  atomicrmw add ptr %to, i32 %v monotonic
                  ret void
                }
                declare i32 @kiln.block_id.z()
                declare i32 @kiln.thread_id.y()
                declare i32 @kiln.subgroup_size()
                """);
        assertThat(succeeds(run(line(
                        "run ? --device host --grid 1,3,2 --block 1,2 --shared 8 --subgroup-size 64 --print 0 i32[2x2]=iota",
                        file))))
                .isEqualTo("192\n193\n194\n195\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i8[2]=-128,127            | -128 127
            i16[2x2]=iota             | 0 1 2 3
            i64[1]=-9007199254740993  | -9007199254740993
            f16[3]=0.5,-inf,65504     | 0.5 -Infinity 65504.0
            f32[3]=1e10,nan,-0        | 1.0E10 NaN -0.0
            f64[2]=0.1                | 0.1 0.1
            """)
    void printsAsJavaDoesAndReadsBackWhatItSaves(String argument, String printed) throws IOException {
        Path idle = write("idle.ll", IDLE);
        Path npy = folder.resolve("a=b, é.npy");
        String expected = printed.replace(' ', '\n') + "\n";
        assertThat(succeeds(run(line("run ? --device host --print 0 --save ? ?", idle, "0=" + npy, argument))))
                .isEqualTo(expected);
        byte[] saved = Files.readAllBytes(npy);
        assertThat(succeeds(run(line("run ? --device host --print 0 --save ? ?", idle, "0=" + npy, npy))))
                .isEqualTo(expected);
        assertThat(npy).hasBinaryContent(saved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            i8[2]=0,1   ; |i1 ; |b1 ; 0 1
            i8[2]=-1,7  ; |i1 ; |u1 ; 255 7
            i16[1]=-2   ; <i2 ; <u2 ; 65534
            i32[1]=-1   ; <i4 ; <u4 ; 4294967295
            i64[1]=-1   ; <i8 ; <u8 ; 18446744073709551615
            """)
    void boolAndUnsignedArraysKeepTheirType(String bits, String signed, String dtype, String printed)
            throws IOException {
        Path idle = write("idle.ll", IDLE);
        Path in = folder.resolve("in.npy");
        Path out = folder.resolve("out.npy");
        succeeds(run(line("run ? --device host --save ? ?", idle, "0=" + in, bits)));
        Files.writeString(in, Files.readString(in, ISO_8859_1).replace(signed, dtype), ISO_8859_1);

        assertThat(succeeds(run(line("run ? --device host --print 0 --save ? ?", idle, "0=" + out, in))))
                .isEqualTo(printed.replace(' ', '\n') + "\n");
        assertThat(out).hasSameBinaryContentAs(in);
    }

    @Test
    void printsLargeAndEmptyBuffers() throws IOException {
        Path idle = write("idle.ll", IDLE);
        String out = succeeds(run(line("run ? --device host --print 0 i32[200001]=iota", idle)));
        assertThat(out.lines().mapToInt(Integer::parseInt).toArray())
                .isEqualTo(IntStream.range(0, 200_001).toArray());
        assertThat(succeeds(run(line("run ? --device host --print 0 f32[0]=0", idle))))
                .isEmpty();
    }

    @Test
    void refusesWhatDoesNotFitTheKernel() throws IOException {
        Path two = write("two.ll", IDLE + "define void @half(half %h) \"kiln.kernel\" {\n ret void\n}\n");
        fails(run(line("run ? --device host f32[1]=0", two)), 1, "--kernel", "idle", "half");
        fails(run(line("run ? --device host --kernel idel f32[1]=0", two)), 1, "Did you mean 'idle'?");
        fails(run(line("run ? --device host --kernel idle", two)), 1, "idle", "argument");
        fails(run(line("run ? --device host --kernel idle i32=1", two)), 1, "idle", "ptr");
        fails(run(line("run ? --device host --kernel idle gone.npy", two)), 1, "gone.npy");
        fails(run(line("run ? --device host --kernel idle f64[99999999999999]=0", two)), 1, "memory");
        fails(run(line("run ? --device host --kernel half i16=1", two)), 1, "must be f16");
        succeeds(run(line("run ? --device host --kernel half f16=1", two)));
        fails(run(line("run ? --device host:9", two)), 1, "host:9");
        fails(run(line("run ? --save ? f32[1]=0", two, "0=" + two)), 2, "overwrite");
    }

    @Test
    void runsAJavaFileAndReportsItsFault() throws IOException {
        Path java = write("Scale.java", """
                import dev.kiln.gpu.Gpu;
                public class Scale {
                    static void scale(float a, boolean twice, float[] y) {
                        y[Gpu.globalIdX()] *= twice ? 2 * a : a;
                    }
                }
                """);
        assertThat(succeeds(run(line("run ? --device host --block 2 --print 2 f32=3 i8=1 f32[2]=1,2", java))))
                .isEqualTo("6.0\n12.0\n");
        fails(
                run(line("run ? --device host --block 3 --print 2 f32=3 i8=0 f32[2]=1,2", java)),
                1,
                "ArrayIndexOutOfBounds",
                "Scale.java:4");
    }

    @Test
    void demoAndDoctorNeedNoToolkitAndNoGpu() {
        Map<String, String> bare = Map.of("KILN_TOOLKITS", "", "KILN_DEVICE", "host");
        String out = succeeds(Cli.forkOnModulePath(bare, List.of(), "demo"));
        assertThat(out).contains("Running it on host", "OK");
        Path ptx = Path.of(out.substring(out.indexOf("bytes: ") + "bytes: ".length(), out.indexOf(".ptx") + 4));
        Path hsaco = ptx.resolveSibling("saxpy.hsaco");
        assertThat(succeeds(run("inspect", ptx))).contains("sm_75", "saxpy");
        assertThat(succeeds(run("inspect", hsaco))).contains("gfx942", "saxpy");
        assertThat(Stream.of(ptx, hsaco, ptx.getParent()))
                .allMatch(file -> file.toFile().delete());
        assertThat(succeeds(Cli.forkOnModulePath(bare, List.of(), "doctor")))
                .contains("sm_90", "gfx942", "Default device: host")
                .containsPattern("missing .*ptxas.*\n +fix: .*install");
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
