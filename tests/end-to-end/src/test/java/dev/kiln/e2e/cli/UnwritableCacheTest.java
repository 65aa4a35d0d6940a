package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.cli.Main;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnwritableCacheTest {
    /** A limit on the size of files makes a write fail halfway, as a full disk does, and binds root too. */
    @Test
    void aFullDiskCostsOnlySpeedAndLeavesNothingBehind(@TempDir Path folder) throws IOException {
        Path kernel = Files.writeString(folder.resolve("k.ll"), """
                define void @k(ptr %p) "kiln.kernel" {
                  store i32 42, ptr %p
                  ret void
                }
                """);
        Object[] words = Cli.line("run ? --device host --print 0 i32[1]=0", kernel);
        // LLVM is unpacked while there is still room.
        succeeds(Cli.fork(Map.of("KILN_CACHE_DIR", folder.resolve("roomy").toString()), words));

        List<Object> command = new ArrayList<>(List.of(Needs.tool("sh"), "-c", "ulimit -f 1 && exec \"$@\"", "sh"));
        command.addAll(Run.javaCommand());
        command.addAll(List.of("-XX:-UsePerfData", "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(words));
        Path cache = folder.resolve("full");
        assertThat(succeeds(Run.of(Map.of("KILN_CACHE_DIR", cache.toString()), command)))
                .isEqualTo("42\n");
        assertThat(cache.resolve("kernels")).isEmptyDirectory();
    }
}
