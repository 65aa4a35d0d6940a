package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.input;
import static dev.kiln.nvptx.Compiles.kernel;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.ptxas;
import static dev.kiln.nvptx.Compiles.tool;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.object.nvidia.Architecture;
import dev.kiln.object.nvidia.Compatibility;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Chips that LLVM 20 does not know. NVIDIA's tools are the judge. */
class NewChipsTest {
    private static final List<Integer> DEVICES = List.of(88, 100, 101, 103, 110, 120, 121);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "sm_88, 9.0, 88 100 101 103 110 120 121",
        "sm_100f, 8.8, 100 103",
        "sm_103, 8.8, 103 110 120 121",
        "sm_103a, 8.8, 103",
        "sm_103f, 8.8, 103",
        "sm_110, 9.0, 110 120 121",
        "sm_110a, 9.0, 110",
        "sm_110f, 9.0, 110",
        "sm_120f, 8.8, 120 121",
        "sm_121, 8.8, 121",
        "sm_121a, 8.8, 121",
        "sm_121f, 8.8, 121"
    })
    void makesAFatbinForTheRightDevices(String chip, String version, String devices) throws IOException {
        assertThat(ptx(kernel(""), chip)).contains(".version " + version + "\n.target " + chip + "\n");
        for (String assembler : List.of("ptxas", "nvjitlink")) {
            GpuObject fatbin =
                    compile(input("portable-block-sum.ll"), chip, withToolkit().withAssembler(assembler));

            assertThat(fatbin.format()).isEqualTo(Format.FATBIN);
            assertThat(fatbin.warnings()).isEmpty();
            assertThat(tool("cuobjdump", "-ptx", "-sass", Files.write(folder.resolve("k.fatbin"), fatbin.bytes()))
                            .output())
                    .contains("arch = " + chip + "\n", ".target " + chip + "\n", "BAR.SYNC");
            assertThat(DEVICES.stream()
                            .filter(device ->
                                    Compatibility.of(fatbin, device, 13000).runs())
                            .map(String::valueOf))
                    .containsExactly(devices.split(" ", -1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_100", "sm_100f", "sm_103a", "sm_103f", "sm_110", "sm_110f", "sm_120f", "sm_121"})
    void ptxCarriesOverAsPtxasAllows(String from) throws IOException {
        String ptx = ptx(kernel(""), from);
        for (String to : List.of("sm_100a", "sm_103", "sm_103a", "sm_103f", "sm_110f", "sm_120", "sm_121a")) {
            assertThat(Architecture.parse(from)
                            .orElseThrow()
                            .assemblesFor(Architecture.parse(to).orElseThrow()))
                    .as(to)
                    .isEqualTo(ptxas(ptx, to, folder).status() == 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"sm_103a, 1030", "sm_110f, 1100", "sm_121, 1210"})
    void codeSeesTheRealArchitecture(String chip, int number) {
        var reflecting = Compiles.ir("""
                @q = private constant [12 x i8] c"__CUDA_ARCH\\00"
                declare i32 @__nvvm_reflect(ptr)
                define void @k(ptr %p) "kiln.kernel" {
                  %a = call i32 @__nvvm_reflect(ptr @q)
                  store i32 %a, ptr %p
                  ret void
                }
                """);

        assertThat(ptx(reflecting, chip)).contains(" " + number + ";");
    }
}
