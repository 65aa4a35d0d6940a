package dev.kiln.e2e.cli;

import static dev.kiln.e2e.cli.Cli.line;
import static dev.kiln.e2e.cli.Cli.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.cli.Main;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Frontend;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolsTest {
    private static final String MLIR = """
            gpu.module @m {
              gpu.func @k(%x: f32, %out: memref<1xf32>) kernel {
                %zero = arith.constant 0 : index
                %y = math.sin %x : f32
                memref.store %y, %out[%zero] : memref<1xf32>
                gpu.return
              }
            }
            """;

    @Test
    void wrappersThatAreFirstOnPathAreRunAndLibdeviceIsFoundBehindThem(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("log");
        Path wrappers = Files.createDirectory(folder.resolve("wrappers"));
        Path opt = Needs.tool("mlir-opt", "mlir-opt-22");
        for (Path tool : List.of(opt, Needs.cudaToolkit().resolve("bin/ptxas"))) {
            String script = "#!/bin/sh\necho " + tool.getFileName() + " >> '" + log + "'\nexec '" + tool + "' \"$@\"\n";
            Path wrapper = Files.writeString(wrappers.resolve(tool.getFileName()), script);
            assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        }
        Path kernel = Files.writeString(folder.resolve("k.mlir"), MLIR);

        succeeds(fork(
                List.of("env", "-u", "KILN_TOOLKITS", "PATH=" + wrappers + ":" + opt.getParent()),
                List.of(),
                line("compile ? -t sm_90 -f cubin --assembler ptxas --no-cache -o ?", kernel, folder.resolve("o"))));

        assertThat(Files.readAllLines(log)).containsExactly(opt.getFileName().toString(), "ptxas");
    }

    @Test
    void irThatIsTooLongIsRefusedWithoutBeingHeldInMemory(@TempDir Path folder) throws IOException {
        Path huge = folder.resolve("huge.ll");
        try (var file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(500 << 20);
        }
        Cli.fails(fork(List.of(), List.of("-Xmx32m"), line("compile ? -t sm_90 -o -", huge)), 1, "huge.ll", "128 MiB");
    }

    /** A sample that stopped compiling would go unnoticed, and a short timeout would then count start-up again. */
    @ParameterizedTest
    @ValueSource(strings = {"java", "cu", "hip", "mlir"})
    void eachFrontEndsSampleCompiles(String language) {
        Needs.tool("mlir-opt", "mlir-opt-22");
        KernelModule sample = ServiceLoader.load(Frontend.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(frontend -> frontend.languages().contains(language))
                .findFirst()
                .flatMap(frontend -> frontend.sample(KernelModule.of(language, "k", "")))
                .orElseThrow();
        var options = CompileOptions.defaults().withCache(false);

        assertThat(Kiln.compiler()
                        .compile(sample, TargetAttribute.parse("gfx942"), options)
                        .objects()
                        .getFirst()
                        .kernels())
                .hasSize(1);
    }

    private static Run fork(List<String> prefix, List<String> flags, Object[] words) {
        List<Object> command = new ArrayList<>(prefix);
        command.addAll(Run.javaCommand());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(words));
        return Run.of(Map.of(), command);
    }

    @Test
    void unreadableDeviceLibrariesDoNotHideLaterOnes(@TempDir Path broken) throws IOException {
        Files.writeString(
                Files.createDirectories(broken.resolve("amdgcn/bitcode")).resolve("ocml.bc"), "BC");
        Path sine = Files.writeString(broken.resolve("k.ll"), """
                define void @k(ptr %p, float %x) "kiln.kernel" {
                  %y = call float @llvm.sin.f32(float %x)
                  store float %y, ptr %p
                  ret void
                }
                """);
        var search = Map.of("KILN_TOOLKITS", broken + File.pathSeparator + Needs.rocmToolkit());

        assertThat(Cli.fork(search, "doctor").out())
                .contains(Needs.rocmToolkit().resolve("lib/amdgcn/bitcode").toString());
        Cli.succeeds(Cli.fork(search, "compile", sine, "-t", "gfx942", "-o", broken.resolve("k.kiln")));
    }
}
