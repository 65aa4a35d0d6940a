package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.compiler.DiskCache;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheCommandTest {
    @TempDir
    Path folder;

    private Path cache;
    private Map<String, String> environment;

    @BeforeEach
    void moveTheCache() {
        cache = folder.resolve("cache é");
        environment = Map.of("KILN_CACHE_DIR", cache.toString());
    }

    @Test
    void eightJvmsFillOneEmptyFolderTogether() throws Exception {
        Object[] words = line("compile ? -t sm_90 -f ptx -o -", Inputs.copy("portable-block-sum.ll", folder));
        String expected = succeeds(run(words));
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            Callable<Run> compile = () -> Cli.fork(environment, words);
            for (Future<Run> result : threads.invokeAll(Collections.nCopies(8, compile))) {
                assertThat(succeeds(result.get())).isEqualTo(expected);
            }
        }
        assertThat(DiskCache.in(cache).entries()).isEqualTo(1);
    }

    @Test
    void aHitLoadsNoLlvmAndStartsNoToolAndClearKeepsOtherFiles() throws IOException {
        Path out = folder.resolve("sum.kiln");
        Object[] words =
                line("compile ? -t sm_90 -t sm_90a -t gfx942 -o ?", Inputs.copy("portable-block-sum.ll", folder), out);
        Cli.fork(environment, words).output();
        byte[] first = Files.readAllBytes(out);
        Files.delete(out);
        var logged = new HashMap<>(environment);
        logged.put("JAVA_TOOL_OPTIONS", "-Xlog:class+load");
        assertThat(Cli.fork(logged, words)
                        .output()
                        .lines()
                        .filter(loaded -> loaded.matches(
                                ".* (org.bytedeco|java.lang.ProcessBuilder|dev.kiln.compiler.Compiler ).*")))
                .singleElement()
                .asString()
                .contains("dev.kiln.compiler.Compiler");
        assertThat(out).hasBinaryContent(first);

        Path mine = Files.writeString(cache.resolve("notes.txt"), "mine");
        assertThat(succeeds(Cli.fork(environment, "cache", "info"))).contains(cache.toString(), "entries: 3");
        assertThat(succeeds(Cli.fork(environment, "cache", "clear"))).contains("3 entries");
        assertThat(DiskCache.in(cache).entries()).isZero();
        assertThat(mine).hasContent("mine");
    }

    @Test
    void aCacheFolderThatCannotBeMadeCostsOnlySpeed() throws IOException {
        Files.writeString(cache, "a file");
        Path hsaco = folder.resolve("sum.hsaco");
        succeeds(Cli.fork(
                environment,
                line("compile ? -t gfx942 -f hsaco -o ?", Inputs.copy("portable-block-sum.ll", folder), hsaco)));
        assertThat(succeeds(run("inspect", hsaco))).contains("block_sum");
        assertThat(cache).hasContent("a file");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void seesAnEditedLibrary(boolean byKey) throws IOException {
        Path kernel = Files.writeString(folder.resolve("k.ll"), """
                define void @k(ptr %p) "kiln.kernel" {
                  %v = call i32 @answer()
                  store i32 %v, ptr %p
                  ret void
                }
                declare i32 @answer()
                """);
        Path library = folder.resolve("lib.ll");
        for (String answer : List.of("41414", "42424")) {
            Files.writeString(library, "define i32 @answer() {\n ret i32 " + answer + "\n}\n");
            Files.setLastModifiedTime(library, FileTime.fromMillis(0));
            Object[] words = byKey
                    ? line("compile ? -t ? -f ptx -o -", kernel, "sm_90,link=" + library)
                    : line("compile ? -t sm_90 -l ? -f ptx -o -", kernel, library);
            assertThat(succeeds(run(words))).contains(answer);
        }
    }
}
