package dev.kiln.e2e.sanitizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.SanitizerException.Kind;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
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
 * of fault at the same lines, and no other. Its version 2025.3 has no check for reads of unwritten shared memory.
 */
@Tag("gpu")
class ComputeSanitizerGpuTest {
    /** A tool, the kind of fault that it finds, and a pattern for its report. */
    private record Tool(List<String> options, Kind kind, String report) {}

    private static final Tool MEMCHECK = new Tool(
            List.of("memcheck", "--padding", "1024"), Kind.INVALID_ACCESS, "Invalid __(global|shared)__ (read|write)");
    private static final Tool RACECHECK = new Tool(List.of("racecheck"), Kind.RACE, "Race reported between");

    /** Launches a finished kernel. A fault poisons the context, so each has a process of its own. */
    public static void main(String[] arguments) {
        try (Device device = Kiln.device("cuda")) {
            Case.launch(device, device.kernel(KernelModule.read(Path.of(arguments[0])), arguments[1]));
        }
    }

    @TestFactory
    List<DynamicTest> theVerdictsAgree(@TempDir Path folder) throws IOException {
        Optional<DeviceInfo> gpu = Kiln.devices().stream()
                .filter(info -> info.driver().equals("cuda"))
                .findFirst();
        Needs.gpu(gpu.isPresent());
        Path program = Needs.tool("compute-sanitizer");
        List<DynamicTest> tests = new ArrayList<>();
        try (var pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            for (Case kernel : VerdictsTest.compared()) {
                Path code = compile(kernel, gpu.orElseThrow().target(), folder);
                for (Tool tool :
                        kernel.kind() == Kind.INVALID_ACCESS ? List.of(MEMCHECK) : List.of(MEMCHECK, RACECHECK)) {
                    Future<Run> run = pool.submit(() -> run(program, tool, code, kernel));
                    tests.add(dynamicTest(
                            kernel + " under " + tool.options.getFirst(), () -> assertAgrees(kernel, tool, run.get())));
                }
            }
        }
        return tests;
    }

    /** C++ goes through nvcc alone, so that its verdict owes nothing to Kiln's compiler. */
    private static Path compile(Case kernel, TargetAttribute target, Path folder) throws IOException {
        KernelModule module = kernel.module();
        if (module.language().equals("java")) {
            Path code = folder.resolve(kernel.name() + ".kiln");
            Kiln.compiler()
                    .compile(module, List.of(target), Case.OPTIONS.withLineInfo(true))
                    .write(code);
            return code;
        }
        Path cubin = folder.resolve(module.name() + ".cubin");
        if (!Files.exists(cubin)) {
            Path source = Files.write(folder.resolve(module.name()), module.bytes());
            Run.of(Needs.tool("nvcc"), "-cubin", "-lineinfo", "-arch=" + target.chip(), "-o", cubin, source)
                    .output();
        }
        return cubin;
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
        if (kernel.kind() == tool.kind) {
            assertThat(run.out()).as(run.err()).containsPattern(tool.report);
            assertThat(kernel.linesIn(run.out(), " in \\S*?")).as(run.out()).isEqualTo(kernel.lines());
        } else {
            assertThat(run.output()).containsPattern("SUMMARY: 0 (errors|hazards)");
        }
    }
}
