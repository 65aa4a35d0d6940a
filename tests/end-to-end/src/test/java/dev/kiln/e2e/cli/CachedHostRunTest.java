package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.line;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.cli.Main;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachedHostRunTest {
    @TempDir
    Path folder;

    @Test
    void aHitRunsWithoutLlvm() throws IOException {
        Path sum = Inputs.copy("clang20-block-sum.ll", folder);
        assertThat(librariesLoadedBy(sum)).contains("LLVM");
        assertThat(librariesLoadedBy(sum)).doesNotContain("LLVM");
    }

    private String librariesLoadedBy(Path sum) throws IOException {
        Path log = folder.resolve("libraries.log");
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.add("-Xlog:library:file=" + log);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(line("run ? --device host --block 256 --print 1 f32[5]=iota f32[1]=0 i32=5", sum)));
        Run run = Run.of(Map.of("KILN_CACHE_DIR", folder.resolve("cache").toString()), command);
        assertThat(run.output()).isEqualToIgnoringWhitespace("10.0");
        return Files.readString(log);
    }
}
