package dev.kiln.e2e.tiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TileCommandTest {
    /** Each device gives the kernel its own block, and on the module path {@code jvm} has to let its copies in. */
    @Test
    void aKernelRunsWithNoBlockGiven(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("K.java"), """
                import dev.kiln.gpu.*;
                import dev.kiln.tile.*;
                class K {
                    static void k(FloatView2D c) { Matrix.of(c).store(0, 0, Tile.filled(32, 16, 7)); }
                }
                """);
        assertThat(Cli.succeeds(Cli.run("run", file, "--device", "host", "--print", 0, "f32[1x2]=0")))
                .containsPattern("7.0\\s+7.0");
        assertThat(Cli.forkOnModulePath(Map.of(), List.of(), "run", file, "--device", "jvm", "--print", 0, "f32[1x2]=0")
                        .output())
                .containsPattern("7.0\\s+7.0");
    }
}
