package dev.kiln.compiler;

import static dev.kiln.compiler.Fakes.ALPHA;
import static dev.kiln.compiler.Fakes.DEFAULTS;
import static dev.kiln.compiler.Fakes.code;
import static dev.kiln.compiler.Fakes.ir;
import static dev.kiln.compiler.Fakes.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.CompilerCrashException;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IsolationTest {
    private static final CompileOptions UNCACHED = DEFAULTS.withCache(false);
    private static final CompileOptions ISOLATED = UNCACHED.withIsolate(true);

    private final Compiler compiler = Compiler.create();

    @Test
    void aChildGetsTheWholeRequestAndRelaysEverything(@TempDir Path folder) {
        KernelModule module =
                KernelModule.of("ll", "é 核.ll", "echo").withKernel("k").withDefine("A=1");
        List<String> heard = new ArrayList<>();
        CompileOptions options = UNCACHED.withFormat(Format.ASSEMBLY)
                .withOptLevel(1)
                .withToolkit(folder)
                .withAssembler("one")
                .withToolOptions(List.of("-v", ""))
                .withLibraries(List.of(ir("library")))
                .withChecks(false)
                .withStageListener(Stage.LINKED, (stage, target, text) -> heard.add(stage + " " + target + " " + text))
                .withTimeListener((step, _, _) -> heard.add(step));
        GpuBinary isolated = compiler.compile(module, ALPHA, options.withIsolate(true));
        assertThat(heard).containsExactly("linked alpha:a_90 echo", "emit", "isolate");
        assertThat(isolated).isEqualTo(compiler.compile(module, ALPHA, options));
    }

    @Test
    void oneChildOutlivesNoiseAndErrors() {
        long child = childPid();
        assertThat(child).isNotEqualTo(ProcessHandle.current().pid());
        assertThat(code(compiler.compile(ir("noise"), ALPHA, ISOLATED))).endsWith("noise");
        assertThatThrownBy(() -> compiler.compile(ir("error"), ALPHA, ISOLATED))
                .isInstanceOfSatisfying(
                        CompileException.class, e -> assertThat(e.diagnostics()).hasToString("[k.ll:3:7: bad, worse]"));
        assertThatThrownBy(() -> compiler.compile(ir("fatal"), ALPHA, ISOLATED))
                .isInstanceOf(CompilerCrashException.class);
        assertThatThrownBy(() -> compiler.compile(ir("bug"), ALPHA, ISOLATED)).hasMessageContaining("oops");
        assertThat(childPid()).isEqualTo(child);
    }

    @Test
    void dependenciesComeBackFromTheChild(@TempDir Path folder) throws IOException {
        Path header = folder.resolve("k.h");
        try (Compiler cached = Fakes.compiler(folder)) {
            for (String text : List.of("one", "two")) {
                Files.writeString(header, text);
                KernelModule module = KernelModule.of("inc", "k.inc", header.toString());
                assertThat(code(cached.compile(module, ALPHA, DEFAULTS.withIsolate(true))))
                        .endsWith(text);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "segv, crashed",
        "abort, status 134",
        "exit, last words",
        "hang, time limit of 0.3 s",
        "eat, memory limit of 200 MiB"
    })
    void aCrashOrAHangCostsOneException(String source, String message) {
        long child = childPid();
        List<String> dumps = new ArrayList<>();
        CompileOptions options = ISOLATED.withMemoryLimit(200 << 20)
                .withTimeout(Duration.ofMillis(source.equals("hang") ? 300 : 60_000))
                .withStageListener(Stage.INPUT, (_, _, text) -> dumps.add(text));
        assertThatThrownBy(() -> compiler.compile(ir(source), ALPHA, options))
                .isInstanceOf(CompilerCrashException.class)
                .hasMessageContainingAll("k.ll", message);
        assertThat(dumps).containsExactly(source);
        assertThat(childPid()).isNotEqualTo(child);
        assertThat(Path.of("").toAbsolutePath()).isDirectoryNotContaining("glob:**/{hs_err*,core,core.*}");
    }

    @Test
    void aTimeoutDoesNotCountThePluginsStartUp(@TempDir Path folder) {
        CompileOptions options = UNCACHED.withTimeout(FakeTarget.SLOW_START.minusSeconds(1));
        try (Compiler fresh = Fakes.compiler(folder)) {
            assertThat(code(fresh.compile(ir("x"), ALPHA, options.withAssembler("slow-start"))))
                    .endsWith(" x");
        }
    }

    @Test
    void replacesAnIdleChildThatDiedAndEndsChildrenOnClose() {
        ProcessHandle first = ProcessHandle.of(childPid()).orElseThrow();
        first.destroyForcibly();
        first.onExit().join();
        ProcessHandle second = ProcessHandle.of(childPid()).orElseThrow();
        compiler.close();
        assertThat(second.onExit()).succeedsWithin(Duration.ofSeconds(15));
    }

    @Test
    void switchesToChildrenAfterAFewFatalErrorsAndTakesThemAlongWhenKilled(@TempDir Path folder)
            throws InterruptedException {
        List<String> lines = Run.java(Map.of(), ManyFatalErrors.class, folder)
                .output()
                .lines()
                .toList();
        assertThat(lines.get(0)).isEqualTo("3 in process");
        assertThat(Integer.parseInt(lines.get(1)))
                .as("children for 300 failures")
                .isBetween(1, 4);
        for (int tries = 0; tries < 200 && folder.toFile().list().length > 0; tries++) {
            Thread.sleep(50);
        }
        assertThat(folder).as("removed by the child as it leaves").isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"4243c0de, true", "dec0170b, true", "4243, false", "3b20495220, false"})
    void bitcodeGoesToAChildUnderAnyName(String hex, boolean inChild, @TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("library.ll"), HexFormat.of().parseHex(hex));
        KernelModule code = KernelModule.read(file);
        List<String> steps = new ArrayList<>();
        CompileOptions options = UNCACHED.withTimeListener((step, _, _) -> steps.add(step));
        compiler.compile(code, ALPHA, options);
        compiler.compile(ir("x"), ALPHA, options.withLibraries(List.of(ir("text"), code)));
        compiler.compile(ir("x"), ALPHA.with("link", file.toString()), options);
        assertThat(steps).filteredOn("isolate"::equals).hasSize(inChild ? 3 : 0);
    }

    private long childPid() {
        return Long.parseLong(
                code(compiler.compile(ir("pid"), targets("beta2"), ISOLATED)).substring("beta2 ".length()));
    }

    /** The switch is for good, so it needs a JVM of its own. */
    static final class ManyFatalErrors {
        private ManyFatalErrors() {}

        public static void main(String[] arguments) {
            System.setProperty("java.io.tmpdir", arguments[0]);
            Map<String, Integer> failures = new HashMap<>();
            for (int i = 0; i < 300; i++) {
                try {
                    Compiler.create().compile(ir("fatal"), ALPHA, UNCACHED);
                } catch (CompilerCrashException e) {
                    failures.merge(e.getMessage(), 1, Integer::sum);
                }
            }
            System.out.println(
                    failures.remove("gave up in " + ProcessHandle.current().pid()) + " in process");
            System.out.println(failures.size());
            Runtime.getRuntime().halt(0);
        }
    }
}
