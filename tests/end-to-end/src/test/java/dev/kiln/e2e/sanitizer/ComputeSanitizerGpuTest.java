package dev.kiln.e2e.sanitizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.SanitizerException.Kind;
import dev.kiln.target.GpuBinary;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * NVIDIA's compute-sanitizer gives the twenty kernels the verdicts that {@link VerdictsTest} requires of the host: the same kind
 * of fault at the same lines, and none in a correct kernel under any of its tools.
 */
@Tag("gpu")
class ComputeSanitizerGpuTest {
    private static final String SHARED_INITCHECK = "--initcheck-address-space";

    /** The tool that finds a kind of fault, and a pattern for its report. */
    private record Tool(List<String> options, String report) {}

    private static final Map<Kind, Tool> TOOLS = Map.of(
            Kind.INVALID_ACCESS,
            new Tool(List.of("memcheck", "--padding", "1024"), "Invalid __(global|shared)__ (read|write)"),
            Kind.RACE,
            new Tool(List.of("racecheck"), "Race reported between"),
            Kind.UNINITIALIZED_READ,
            new Tool(List.of("initcheck", SHARED_INITCHECK, "shared"), "Uninitialized __shared__"));

    /** Launches a finished kernel. A fault poisons the context, so each has a process of its own. */
    public static void main(String[] arguments) {
        try (Device device = Kiln.device("cuda")) {
            Case.launch(device, device.kernel(GpuBinary.read(Path.of(arguments[0])), arguments[1]));
        }
    }

    @TestFactory
    List<DynamicTest> theVerdictsAgree(@TempDir Path folder) {
        Optional<DeviceInfo> gpu = Kiln.devices().stream()
                .filter(info -> info.driver().equals("cuda"))
                .findFirst();
        Needs.gpu(gpu.isPresent());
        Path program = Needs.tool("compute-sanitizer");
        boolean hasInitcheck = Run.of(program, "--help").out().contains(SHARED_INITCHECK);
        List<DynamicTest> tests = new ArrayList<>();
        try (var pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            for (Case kernel : VerdictsTest.compared()) {
                Path code = folder.resolve(kernel.name() + ".kiln");
                Kiln.compiler()
                        .compile(kernel.module(), List.of(gpu.orElseThrow().target()), Case.OPTIONS.withLineInfo(true))
                        .write(code);
                for (Kind kind : kernel.kind() == null ? List.of(Kind.values()) : List.of(kernel.kind())) {
                    Tool tool = TOOLS.get(kind);
                    String name = kernel + " under " + tool.options.getFirst();
                    if (kind == Kind.UNINITIALIZED_READ && !hasInitcheck) {
                        tests.add(dynamicTest(
                                name, () -> assumeTrue(false, "needs a GPU with a newer compute-sanitizer")));
                    } else {
                        Future<Run> run = pool.submit(() -> run(program, tool, code, kernel));
                        tests.add(dynamicTest(name, () -> assertAgrees(kernel, tool, run.get())));
                    }
                }
            }
        }
        return tests;
    }

    private static Run run(Path program, Tool tool, Path code, Case kernel) {
        List<Object> command = new ArrayList<>(List.of(program, "--show-backtrace", "device", "--tool"));
        command.addAll(tool.options);
        command.addAll(Run.javaCommand());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ComputeSanitizerGpuTest.class.getName()));
        command.addAll(List.of(code, kernel.name()));
        return Run.of(Map.of(), command);
    }

    private static void assertAgrees(Case kernel, Tool tool, Run run) {
        if (kernel.kind() == null) {
            assertThat(run.output()).containsPattern("SUMMARY: 0 (errors|hazards)");
        } else {
            assertThat(run.out()).containsPattern(tool.report);
            assertThat(kernel.linesIn(run.out(), " in \\S*?")).as(run.out()).containsAll(kernel.lines());
        }
    }
}
