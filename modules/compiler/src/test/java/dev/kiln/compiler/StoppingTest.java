package dev.kiln.compiler;

import static dev.kiln.compiler.Fakes.ALPHA;
import static dev.kiln.compiler.Fakes.DEFAULTS;
import static dev.kiln.compiler.Fakes.code;
import static dev.kiln.compiler.Fakes.ir;
import static dev.kiln.compiler.Fakes.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a compile is stopped, its tools end and their folders go. */
class StoppingTest {
    private static final CompileOptions UNCACHED = DEFAULTS.withCache(false);

    /** What the fake target's tool reports once it runs. */
    private record Tool(long pid, Path folder) {
        static Tool awaitStart(Path reports, String target) throws IOException, InterruptedException {
            while (!Files.exists(reports.resolve(target))) {
                Thread.sleep(10);
            }
            String[] words = Files.readString(reports.resolve(target)).strip().split(" ", 2);
            return new Tool(Long.parseLong(words[0]), Path.of(words[1]));
        }

        void assertGone() throws InterruptedException {
            // An orphan that nothing reaps still counts as alive, but it has no program any more.
            for (int tries = 0; tries < 3000 && runs(); tries++) {
                Thread.sleep(10);
            }
            assertThat(runs()).as("the tool runs").isFalse();
            assertThat(folder).doesNotExist();
        }

        private boolean runs() {
            return ProcessHandle.of(pid).flatMap(tool -> tool.info().command()).isPresent();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cancellingStopsTheToolEvenForACallbackThatCloses(boolean isolate, @TempDir Path reports) throws Exception {
        Compiler compiler = Compiler.create();
        var future = compiler.compileAsync(ir("tool " + reports), List.of(ALPHA), UNCACHED.withIsolate(isolate));
        var closed = future.whenComplete((_, _) -> compiler.close());
        Tool tool = Tool.awaitStart(reports, "alpha");

        assertThat(future.cancel(false)).isTrue();

        assertThat(future).isCancelled();
        assertThat(closed).isDone();
        tool.assertGone();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeoutStopsTheToolEvenForACallbackThatCloses(boolean withValue, @TempDir Path reports) throws Exception {
        Compiler compiler = Compiler.create();
        GpuBinary substitute = compiler.compile(ir("x"), ALPHA, UNCACHED);
        var future = compiler.compileAsync(ir("tool " + reports), List.of(ALPHA), UNCACHED);
        var closed = future.handle((_, failure) -> {
            compiler.close();
            return failure == null;
        });
        Tool tool = Tool.awaitStart(reports, "alpha");

        var _ = withValue
                ? future.completeOnTimeout(substitute, 1, TimeUnit.MILLISECONDS)
                : future.orTimeout(1, TimeUnit.MILLISECONDS);

        assertThat(closed).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(withValue);
        tool.assertGone();
    }

    @Test
    void aFutureFailsWithWhatTheCompileThrows() {
        try (Compiler compiler = Compiler.create()) {
            CompletableFuture<GpuBinary> future = compiler.compileAsync(ir("error"), List.of(ALPHA), UNCACHED);
            assertThatThrownBy(future::join).hasCauseInstanceOf(CompileException.class);
        }
    }

    @Test
    void anInterruptStopsTheToolsOfEveryTargetAndIsKept(@TempDir Path reports) throws Exception {
        List<Tool> tools;
        try (Compiler compiler = Compiler.create()) {
            var caller = new FutureTask<>(() -> {
                assertThatThrownBy(() -> compiler.compile(ir("tool " + reports), targets("alpha", "beta2"), UNCACHED))
                        .isInstanceOf(CompileException.class)
                        .hasMessageContaining("interrupted");
                return Thread.interrupted();
            });
            Thread thread = Thread.ofPlatform().start(caller);
            tools = List.of(Tool.awaitStart(reports, "alpha"), Tool.awaitStart(reports, "beta2"));
            thread.interrupt();
            assertThat(caller.get()).isTrue();
        }
        for (Tool tool : tools) {
            tool.assertGone();
        }
    }

    @Test
    void aFrontEndThatFailsUnderAnInterruptBlamesNeitherItselfNorTheSource(@TempDir Path unreadable) {
        KernelModule source = KernelModule.of("inc", "k.inc", unreadable.toString());
        try (Compiler compiler = Compiler.create()) {
            Thread.currentThread().interrupt();
            Throwable thrown = catchThrowable(() -> compiler.compile(source, ALPHA, UNCACHED));

            assertThat(Thread.interrupted()).isTrue();
            assertThat(thrown).isInstanceOf(CompileException.class).hasMessage("interrupted while compiling k.inc");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sigtermLeavesNothingBehind(boolean isolate, @TempDir Path reports, @TempDir Path temporary) throws Exception {
        Run run = Run.java(Map.of(), Terminated.class, reports, temporary, isolate);

        assertThat(run.status()).as(run.err()).isEqualTo(143);
        assertThat(temporary).isEmptyDirectory();
        Tool.awaitStart(reports, "alpha").assertGone();
    }

    @Test
    void threadsThatGoOnMakingFoldersLeaveNoneAtExit(@TempDir Path temporary) {
        Run.java(Map.of(), Busy.class, temporary).output();

        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aProgramsOwnShutdownHookMayCompile() {
        assertThat(Run.java(Map.of(), CompilesAtExit.class).output()).isEqualTo("alpha:a_90 x\n");
    }

    @Test
    void daemonThreadsMayCompileWhileAHookOfTheProgramsWaitsForThem() {
        assertThat(Run.java(Map.of(), DrainsAtExit.class).output()).isEqualTo("alpha:a_90 x\n");
    }

    static final class Terminated {
        private Terminated() {}

        public static void main(String[] arguments) throws Exception {
            System.setProperty("java.io.tmpdir", arguments[1]);
            CompileOptions options = UNCACHED.withIsolate(Boolean.parseBoolean(arguments[2]));
            var _ = Compiler.create().compileAsync(ir("tool " + arguments[0]), List.of(ALPHA), options);
            Tool.awaitStart(Path.of(arguments[0]), "alpha");
            new ProcessBuilder("sh", "-c", "kill -TERM $PPID").start();
            Thread.sleep(Duration.ofMinutes(1));
        }
    }

    static final class Busy {
        private Busy() {}

        public static void main(String[] arguments) throws InterruptedException {
            System.setProperty("java.io.tmpdir", arguments[0]);
            var _ = ScratchFolder.create();
            var made = new CountDownLatch(100);
            for (int i = 0; i < 4; i++) {
                Thread.ofPlatform().daemon().start(() -> {
                    while (true) {
                        try (var folder = ScratchFolder.create()) {
                            folder.write("file", new byte[1]);
                        } catch (CompileException folderRemoved) {
                            // A batch goes on to its next file.
                        }
                        made.countDown();
                    }
                });
            }
            made.await();
        }
    }

    static final class DrainsAtExit {
        private DrainsAtExit() {}

        public static void main(String[] arguments) {
            Path pending = ScratchFolder.create().path();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                while (Files.exists(pending)) {
                    Thread.onSpinWait();
                }
                var future = Compiler.create().compileAsync(ir("x"), List.of(ALPHA), UNCACHED.withIsolate(true));
                System.out.println(code(future.join()));
            }));
        }
    }

    static final class CompilesAtExit {
        private CompilesAtExit() {}

        public static void main(String[] arguments) {
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> System.out.println(
                            code(Compiler.create().compile(ir("x"), ALPHA, UNCACHED.withIsolate(true))))));
        }
    }
}
