package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.fails;
import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code kiln run --time}. */
class RunTimeTest {
    private static final String TIME = "time +[\\d.]+ (µs|ms|s), (the median of \\d+ runs|in one run)";

    private Path file = Path.of("");

    /** A second run on the same data would fail its check. */
    @BeforeEach
    void writeKernel(@TempDir Path folder) throws IOException {
        file = Files.writeString(folder.resolve("Once.java"), """
                import dev.kiln.gpu.Gpu;
                class Once {
                    static void kernel(int[] x) {
                        x[x[0]] = 5;
                        Gpu.printf("set %d\\n", x[0]++);
                    }
                }""");
    }

    private String report(String device) {
        Run run = Cli.fork(Map.of(), line("run ? --time --device ? --print 0 i32[2]=1,0", file, device));
        assertThat(run.output()).isEqualTo("set 1\n2\n5\n");
        assertThat(run.err()).startsWith("Once#kernel on " + device).containsPattern(TIME);
        return run.err();
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "jvm"})
    void printsWhatOneRunPrintsAndSaysWhatACpuDoesNotTell(String device) {
        assertThat(report(device))
                .contains("registers  not told", "spills     not told", "occupancy  not told by this device");
    }

    @Test
    @Tag("gpu")
    void aGpuTellsAll() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        assertThat(report("cuda")).containsPattern("registers +\\d+ a thread\n +spills .*\n +occupancy +[\\d.]+%");
    }

    @Test
    void aKernelThatFailsIsNotTimed() {
        Run run = run(line("run ? --time --device host i32[2]=2,0", file));
        fails(run, 1, "the kernel threw");
        assertThat(run.err()).doesNotContain("median");
    }

    @ParameterizedTest
    @ValueSource(strings = {"IllegalStateException", "IllegalArgumentException"})
    void whateverAKernelThrowsIsNamedAsItsOwn(String type) throws IOException {
        Files.writeString(file, "class Once { static void kernel() { throw new " + type + "(\"no\"); } }");
        fails(run(line("run ? --device jvm", file)), 1, "the kernel threw " + type + ": no at Once.java:1");
    }
}
