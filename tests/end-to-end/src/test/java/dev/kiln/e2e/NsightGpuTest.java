package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.Kiln;
import dev.kiln.cli.Main;
import dev.kiln.e2e.cli.Cli;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Nsight Compute sees of a Java kernel. */
@Tag("gpu")
class NsightGpuTest {
    @TempDir
    Path work;

    @BeforeEach
    void requireGpu() {
        NvidiaGpu.require();
    }

    /** A program that knows nothing of line information. */
    static final class Program {
        private Program() {}

        static float cube(float x) {
            return x * x * x;
        }

        static void kernel(float[] values, int tile) {
            float[] shared = Gpu.sharedFloats(tile);
            shared[Gpu.threadIdX()] = cube(values[Gpu.globalIdX()]);
            Gpu.barrier();
            values[Gpu.globalIdX()] = shared[Gpu.threadIdX() ^ 1];
        }

        public static void main(String[] arguments) {
            CompileOptions options = arguments[0].equals("ptx")
                    ? CompileOptions.defaults().withFormat(Format.ASSEMBLY)
                    : CompileOptions.defaults().withAssembler(arguments[0]);
            try (var device = Kiln.device("cuda");
                    var values = device.upload(new float[256])) {
                device.withOptions(options)
                        .kernel(Program::kernel)
                        .launch(Grid.blocks(1).withBlock(256), values, 256);
                device.synchronize();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink", "driver", "ptx"})
    void showsTheJavaLinesBesideTheirInstructions(String route) {
        Path report = work.resolve("report.ncu-rep");
        profile(List.of("--import-source", "yes", "--section", "SourceCounters", "-o", report), Program.class, route);
        String page = Run.of(
                        Needs.tool("ncu"),
                        "--import",
                        report,
                        "--page",
                        "source",
                        "--print-source",
                        "cuda,sass",
                        "--csv")
                .output();

        assertThat(page).contains("NsightGpuTest_Program_kernel", "NsightGpuTest.java");
        // The rows of a line's instructions follow its own, and have no line number.
        assertThat(page).containsPattern("return x \\* x \\* x;.*\n(\"\",.*\n)*\"\",.*FMUL");
        assertThat(page).containsPattern("Gpu\\.barrier\\(\\);.*\n(\"\",.*\n)*\"\",.*BAR");
    }

    @Test
    void agreesWithRunOnRegistersAndOccupancy() throws IOException {
        Path file = work.resolve("Program.class");
        try (var bytes = Program.class.getResourceAsStream("NsightGpuTest$Program.class")) {
            Files.copy(bytes, file);
        }
        // Shared memory limits these blocks, and only the launch knows how much they have.
        Object[] run = {
            "run", file, "--device=cuda", "--kernel=kernel", "--block=100", "--time", "f32[100]=1", "i32=10000"
        };
        String metrics = "launch__registers_per_thread,sm__maximum_warps_per_active_cycle_pct";
        String seen = profile(List.of("--launch-count", 1, "--metrics", metrics), Main.class, run);
        String report = Cli.run(run).err();

        assertThat(number(report, "registers")).isEqualTo(number(seen, "registers_per_thread"));
        assertThat(number(report, "occupancy")).isCloseTo(number(seen, "active_cycle_pct"), within(0.06));
    }

    private static double number(String text, String after) {
        Matcher found = Pattern.compile(after + " [^\\d\n]*([\\d.]+)").matcher(text);
        assertThat(found.find()).as(text).isTrue();
        return Double.parseDouble(found.group(1));
    }

    private static String profile(List<Object> flags, Class<?> main, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(Needs.tool("ncu"), "--clock-control", "none"));
        command.addAll(flags);
        command.addAll(Run.javaCommand());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return Run.of(Map.of("KILN_LINE_INFO", "1"), command).output();
    }
}
