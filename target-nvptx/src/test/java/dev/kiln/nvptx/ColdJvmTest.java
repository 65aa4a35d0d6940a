package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.input;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuObject;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ColdJvmTest {
    private static final int THREADS = 16;

    // JUnit's own temporary folder logs a warning for each link in it.
    @AutoClose
    private final ScratchFolder scratch = ScratchFolder.create();

    private final Path folder = scratch.path();

    /** Prints what each of a number of racing threads compiled, with the toolkits of the environment. */
    static final class Race {
        public static void main(String[] arguments) throws Exception {
            int threads = Integer.parseInt(arguments[0]);
            var start = new CyclicBarrier(threads);
            Callable<GpuObject> task = () -> {
                start.await();
                return compile(input("mlir22-gelu.ll"), "sm_90", CompileOptions.defaults());
            };
            try (var pool = Executors.newFixedThreadPool(threads)) {
                for (Future<GpuObject> result : pool.invokeAll(Collections.nCopies(threads, task))) {
                    System.out.println(describe(result.get()));
                }
            }
        }
    }

    private static String describe(GpuObject object) {
        return object.properties() + " " + object.size() + " " + Arrays.hashCode(object.bytes());
    }

    @Test
    void sixteenThreadsGetWhatOneGets() {
        Run run = Run.java(Map.of("KILN_TOOLKITS", Needs.cudaToolkit().toString()), Race.class, THREADS);
        String alone = describe(
                compile(input("mlir22-gelu.ll"), "sm_90", Compiles.withToolkit().withAssembler("nvjitlink")));
        assertThat(run.output().lines()).hasSize(THREADS).containsOnly(alone);
        assertThat(run.err()).isEmpty();
    }

    @Test
    void theFirstToolkitWithAnAssemblerWins() throws IOException {
        String toolkits = Compiles.toolkit(folder.resolve("a"), Compiles.LIBDEVICE)
                + File.pathSeparator
                + Compiles.toolkit(folder.resolve("b"), Compiles.PTXAS)
                + File.pathSeparator
                + Needs.cudaToolkit();
        assertThat(Run.java(Map.of("KILN_TOOLKITS", toolkits), Race.class, 1).output())
                .contains("assembler=ptxas", "packer=nvfatbin");
    }
}
