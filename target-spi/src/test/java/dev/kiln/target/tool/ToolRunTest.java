package dev.kiln.target.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolRunTest {
    private static final CompileOptions DEFAULTS = CompileOptions.defaults();

    @AutoClose
    private final ScratchFolder folder = ScratchFolder.create();

    @Test
    void argumentsPassThroughNoShell() {
        CompileOptions patient = DEFAULTS.withTimeout(ChronoUnit.FOREVER.getDuration());

        assertThat(ToolRun.run(Needs.tool("echo"), List.of("$HOME;", "* 'a"), folder, patient))
                .isEqualTo("$HOME; * 'a");
    }

    @Test
    void inputMayComeAfterTheStart() throws IOException {
        try (ToolRun run = script("cat > copy")) {
            run.input().write("late".getBytes(UTF_8));

            assertThat(run.await(DEFAULTS)).isZero();
        }
        assertThat(folder.read("copy")).asString(UTF_8).isEqualTo("late");
    }

    @Test
    void aFailureCarriesTheStatusTheLogAndTheCommand() {
        try (ToolRun run = script("echo out; echo err >&2; exit 3")) {
            run.await(DEFAULTS);

            assertThatThrownBy(run::requireSuccess)
                    .isInstanceOf(CompileException.class)
                    .hasMessageContainingAll("sh failed with status 3", "out\nerr", "-c echo out;");
        }
    }

    @Test
    void aLongLogNeitherBlocksTheProgramNorFillsTheMessage() {
        try (ToolRun run = script("yes | head -c 1000000")) {
            assertThat(run.await(DEFAULTS)).isZero();
            assertThat(run.log()).hasSizeLessThan(33_000).endsWith("is cut)");
        }
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThatThrownBy(() -> ToolRun.start(folder.path().resolve("gone"), List.of(), folder))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("cannot start " + folder.path().resolve("gone"));
    }

    @Test
    void theTimeLimitStopsTheProgramAndItsChildren() throws InterruptedException {
        try (ToolRun run = script("sleep 600 & echo $!; wait")) {
            while (run.log().isEmpty()) {
                Thread.sleep(5);
            }
            ProcessHandle child = ProcessHandle.of(Long.parseLong(run.log())).orElseThrow();

            assertThatThrownBy(() -> run.await(DEFAULTS.withTimeout(Duration.ofMillis(50))))
                    .hasMessageContaining("did not finish in 0.05 s");
            // An orphan that nothing reaps still counts as alive, but it has no program any more.
            while (child.info().command().isPresent()) {
                Thread.sleep(5);
            }
            assertThat(run.await(DEFAULTS)).isNotZero();
        }
    }

    @Test
    void anInterruptStopsTheProgramAndIsKept() {
        try (ToolRun run = script("exec sleep 600")) {
            Thread.currentThread().interrupt();

            assertThatThrownBy(() -> run.await(DEFAULTS)).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            assertThat(run.await(DEFAULTS)).isNotZero();
        }
    }

    @Test
    void theFolderIsPrivateAndClosingRemovesOnlyItsOwnFiles(@TempDir Path outside) throws IOException {
        Path kept = Files.createFile(outside.resolve("kept"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.path().resolve("sub")).resolve("link"), outside);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.path())))
                .isEqualTo("rwx------");

        folder.close();

        assertThat(folder.path()).doesNotExist();
        assertThat(kept).exists();
    }

    private ToolRun script(String text) {
        return ToolRun.start(Needs.tool("sh"), List.of("-c", text), folder);
    }
}
