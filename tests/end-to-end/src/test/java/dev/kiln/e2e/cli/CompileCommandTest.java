package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.GpuBinary;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompileCommandTest {
    private static final String SUM = "portable-block-sum.ll";

    @TempDir
    Path folder;

    private Path sum;
    private Path out;

    @BeforeEach
    void copyInput() {
        sum = Inputs.copy(SUM, folder);
        out = folder.resolve("out");
    }

    @ParameterizedTest
    @CsvSource({
        "mlir22-gelu.ll, sm_75", "mlir22-gelu.ll, sm_90", "mlir22-gelu.ll, sm_120",
        "clang20-block-sum.ll, sm_75", "clang20-block-sum.ll, sm_90", "clang20-block-sum.ll, sm_120"
    })
    void makesAllFourFormatsForNvidia(String input, String chip) throws IOException {
        Path toolkit = Needs.cudaToolkit();
        Path file = Inputs.copy(input, folder);
        for (String format : List.of("llvm", "ptx", "cubin", "fatbin")) {
            succeeds(run(line(
                    "compile ? -t ? -f ? --toolkit ? --assembler ptxas -o ?",
                    file,
                    chip,
                    format,
                    toolkit,
                    folder.resolve(format))));
        }
        assertThat(Files.readAllBytes(folder.resolve("llvm"))).startsWith('B', 'C', 0xc0, 0xde);
        Path cuobjdump = toolkit.resolve("bin/cuobjdump");
        assertThat(Run.of(cuobjdump, "-lelf", "-lptx", folder.resolve("fatbin")).output())
                .contains(chip + ".cubin", chip + ".ptx");
        Run.of(toolkit.resolve("bin/ptxas"), "-arch", chip, "-O3", folder.resolve("ptx"), "-o", out)
                .output();
        assertThat(instructions(cuobjdump, folder.resolve("cubin")))
                .isNotEmpty()
                .isEqualTo(instructions(cuobjdump, out));
    }

    @Test
    void putsFiveTargetsInOneFileThatInspectShows() {
        Path kiln = folder.resolve("sum.kiln");
        run(line("compile ? -t sm_90 -t gfx90a:xnack+ -t GFX942 -t gfx1100 -t rocdl:gfx1201 -o ?", sum, kiln))
                .output();
        assertThat(succeeds(run("inspect", kiln)))
                .containsSubsequence("sm_90", "gfx90a:xnack+", "gfx942", "gfx1100", "gfx1201")
                .contains("block_sum(", "registers: ", "shared-bytes: 1024");
        assertThat(succeeds(run("inspect", kiln, "--json"))).contains("\"chip\": \"gfx1201\"", "\"sharedBytes\": 1024");
        succeeds(run(line("compile ? -t gfx942 -o ?", kiln, out)));
        assertThat(out).hasBinaryContent(GpuBinary.read(kiln).objects().get(2).bytes());
    }

    @Test
    void refusesADamagedKilnFile() throws IOException {
        Path kiln = folder.resolve("sum.kiln");
        succeeds(run(line("compile ? -t sm_90 -f ptx -o ?", sum, kiln)));
        byte[] bytes = Files.readAllBytes(kiln);
        fails(run("inspect", Files.write(kiln, Arrays.copyOf(bytes, 100))), 1, "sum.kiln", "truncated");
        bytes[200] ^= 1;
        fails(run("run", Files.write(kiln, bytes), "--device", "host"), 1, "sum.kiln", "checksum");
    }

    @Test
    void assemblesAndPacksPtxForItsOwnTarget() {
        Path toolkit = Needs.cudaToolkit();
        Path ptx = folder.resolve("sum.ptx");
        succeeds(run(line("compile ? -t sm_90 -f ptx -o ?", sum, ptx)));
        assertThat(succeeds(run("inspect", ptx))).contains("sm_90", "block_sum(");
        Path fatbin = folder.resolve("sum.fatbin");
        succeeds(run(line("compile ? --toolkit ? -o ?", ptx, toolkit, fatbin)));
        assertThat(Run.of(toolkit.resolve("bin/cuobjdump"), "-lelf", fatbin).output())
                .contains("sm_90.cubin");
        fails(run(line("compile ? -t gfx942 -o ?", ptx, out)), 1, "finished code", "gfx942");
    }

    @Test
    void passesToolOptionsOnAndShowsTheToolsLog() {
        Run run = run(
                line("compile ? -t sm_90 -f cubin --toolkit ? --opts ? -o ?", sum, Needs.cudaToolkit(), "-O1 -v", out));
        run.output();
        assertThat(run.err()).contains("warning", "registers");
    }

    @Test
    void dumpsStagesOnStderr() {
        Run run = run(line("compile ? -t sm_90 -f ptx --dump input --dump isa -o -", sum));
        assertThat(run.err())
                .containsSubsequence(
                        "=== input", "@kiln.barrier", "=== isa", run.output().strip());
    }

    @Test
    void anOutputSurvivesAFailureAndAnInputIsNeverOverwritten() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.ll"), "\ndefine void @k( {");
        Files.writeString(out, "precious");
        fails(run(line("compile ? -t sm_90 -f ptx -o ?", broken, out)), 1, "broken.ll:2");
        fails(run(line("compile ? -t sm_90 --toolkit ? -o ?", sum, folder.resolve("gone"), out)), 1, "gone");
        fails(run("doctor", "--toolkit", folder.resolve("gone")), 1, "gone");
        fails(run(line("compile ? -t sm_90 -l ? -o ?", sum, folder.resolve("gone.bc"), out)), 1, "gone.bc");
        fails(run(line("compile ? -t sm_90 --kernel block_sun -o ?", sum, out)), 1, "Did you mean 'block_sum'?");
        assertThat(out).hasContent("precious");
        Path link = Files.createSymbolicLink(folder.resolve("link"), sum);
        fails(run(line("compile ? -t sm_90 -f ptx -o ?", sum, link)), 2, "overwrite the input");
        assertThat(sum).hasBinaryContent(Inputs.bytes(SUM));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(SUM, "broken.ll", "out", "link");
    }

    @Test
    void oneFailureDoesNotStopABatch() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.ll"), "nonsense");
        Object[] words = line(
                "compile ? ? ? -t sm_90 -f ptx -j 2 -o ?",
                broken,
                sum,
                Files.copy(sum, folder.resolve("two.v2.ll")),
                out);
        Run piped = run(words);
        fails(piped, 1, "broken.ll", "1 of 3 files failed");
        assertThat(out.toFile().list()).containsExactlyInAnyOrder("portable-block-sum.kiln", "two.v2.kiln");
        assertThat(piped.err()).doesNotContain("\r");
        assertThat(Cli.onTerminal(words).err()).contains("compiled 3 of 3, 1 failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b, c.ll", "-k.ll", "@k.ll", "é核.LL", "100%s ${x}.ll"})
    void anyFileNameGivesTheSameCode(String name) throws IOException {
        String clean = succeeds(run(line("compile ? -t sm_90 -f ptx -o -", sum)));
        // The name must come first in the argument, so the file is in the working folder.
        Path odd = Files.copy(sum, Path.of(name));
        try {
            assertThat(succeeds(run(line("compile ? -t SM_90 -f ptx --no-cache -o -", odd))))
                    .isEqualTo(clean);
        } finally {
            Files.delete(odd);
        }
    }

    @Test
    void withNoToolkitTheDefaultFormatFallsBackToPtxAndANamedOneFails() {
        Map<String, String> bare = Map.of("KILN_TOOLKITS", "", "CUDA_VISIBLE_DEVICES", "");
        Run fallback = Cli.fork(bare, line("compile ? -t sm_90 -o -", sum));
        assertThat(fallback.output()).contains(".target sm_90");
        assertThat(fallback.err()).startsWith("kiln: warning: ").hasLineCount(1);
        fails(Cli.fork(bare, line("compile ? -t sm_90 -f fatbin -o ?", sum, out)), 1, "fatbin", "install");
        assertThat(out).doesNotExist();
    }

    @Test
    void showsAStackTraceOnlyWhenAsked() {
        assertThat(Cli.fork(Map.of("KILN_DEBUG", "1"), "inspect", out).err()).contains("no such file", "\tat dev.kiln");
    }

    private static List<String> instructions(Path cuobjdump, Path cubin) {
        return Run.of(Map.of("PATH", cuobjdump.getParent().toString()), List.of(cuobjdump, "-sass", cubin))
                .output()
                .lines()
                .filter(text -> text.contains("/* 0x"))
                .toList();
    }
}
