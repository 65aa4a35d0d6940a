package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.run;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kernel's file that calls one of Kiln's libraries, which is on no class path that the command is given. */
class KernelLibraryTest {
    @Test
    void sourceAndClassFilesMayUseCollectives(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Sums.java"), """
                class Sums {
                    static void sums(int[] x) {
                        int t = dev.kiln.gpu.Gpu.threadIdX();
                        x[t] = dev.kiln.parallel.Block.scan(x[t], Integer::sum);
                    }
                }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        for (Path file : List.of(source, folder.resolve("Sums.class"))) {
            assertThat(succeeds(run(line("run ? --device host --block 3 --print 0 i32[3]=1,2,3", file))))
                    .isEqualTo("1\n3\n6\n");
        }
    }
}
