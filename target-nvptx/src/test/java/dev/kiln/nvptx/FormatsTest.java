package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.compile;
import static dev.kiln.nvptx.Compiles.input;
import static dev.kiln.nvptx.Compiles.ptx;
import static dev.kiln.nvptx.Compiles.ptxas;
import static dev.kiln.nvptx.Compiles.tool;
import static dev.kiln.nvptx.Compiles.withToolkit;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.object.common.elf.ElfFile;
import dev.kiln.object.nvidia.Compatibility;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Stage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "mlir22-gelu.ll, sm_75, 6.3",
        "mlir22-gelu.ll, sm_90, 7.8",
        "mlir22-gelu.ll, sm_120, 8.7",
        "clang20-block-sum.ll, sm_75, 6.3",
        "clang20-block-sum.ll, sm_90, 7.8",
        "clang20-block-sum.ll, sm_120, 8.7",
        "clang22-block-sum.ll, sm_90a, 8.0",
        "portable-block-sum.ll, sm_80, 7.0",
        "triton-softmax.ll, sm_90, 7.8"
    })
    void makesAllFourFormats(String name, String chip, String version) throws IOException {
        KernelModule module = input(name);
        String ptx = ptx(module, chip, withToolkit());
        assertThat(ptx).contains(".version " + version + "\n.target " + chip + "\n");

        GpuObject offload = compile(module, chip, withToolkit().withFormat(Format.OFFLOAD));
        assertThat(offload.bytes()).startsWith('B', 'C');
        assertThat(ptx(KernelModule.of("bc", "again.bc", offload.bytes()), chip))
                .contains(".entry " + offload.kernels().getFirst().symbol());

        GpuObject cubin =
                compile(module, chip, withToolkit().withAssembler("ptxas").withFormat(Format.BINARY));
        String report = ptxas(ptx, chip, folder).err();
        assertThat(code(cubin.bytes())).isNotEmpty().isEqualTo(code(Files.readAllBytes(folder.resolve("hand.cubin"))));
        assertThat(cubin.warnings()).isEmpty();
        for (KernelSignature kernel : cubin.kernels()) {
            assertThat(report).contains("Used " + kernel.properties().get(KernelSignature.REGISTERS) + " registers");
            String shared = kernel.properties().get(KernelSignature.SHARED_BYTES);
            assertThat(shared.equals("0") || report.contains(shared + " bytes smem"))
                    .isTrue();
        }

        GpuObject fatbin = compile(module, chip, withToolkit().withAssembler("nvjitlink"));
        assertThat(fatbin.warnings()).isEmpty();
        assertThat(listing(fatbin)).contains(chip + ".cubin", chip + ".ptx");
    }

    @Test
    void anOldFatbinServesANewGpu() {
        GpuObject fatbin = compile(input("portable-block-sum.ll"), "nvptx", withToolkit());
        assertThat(Compatibility.of(fatbin, 120, 13000).runs()).isTrue();
    }

    @Test
    void assemblesAndPacksPtxAsItWasSaved() throws IOException {
        String text = "// Größe\n" + ptx(input("portable-block-sum.ll"), "sm_75");
        KernelModule module =
                KernelModule.of("ptx", "k.ptx", text.replace("\n", "\r\n").getBytes(UTF_16));
        for (String assembler : List.of("ptxas", "nvjitlink")) {
            GpuObject fatbin = compile(module, "sm_90", withToolkit().withAssembler(assembler));
            assertThat(listing(fatbin)).contains("sm_90.cubin", "sm_75.ptx");
            assertThat(fatbin.kernels().getFirst().properties()).containsKey(KernelSignature.REGISTERS);
        }
    }

    @Test
    void refusesPtxForALaterChip() {
        KernelModule module = KernelModule.of("ptx", "k.ptx", ptx(input("portable-block-sum.ll"), "sm_90"));
        assertThatThrownBy(() -> ptx(module, "sm_80"))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("k.ptx", "sm_90", "sm_80");
    }

    @Test
    void showsThePtxAndTimesEachStep() {
        List<String> shown = new ArrayList<>();
        List<String> steps = new ArrayList<>();
        CompileOptions options = withToolkit()
                .withStageListener(Stage.ISA, (_, _, text) -> shown.add(text))
                .withTimeListener((step, _, _) -> steps.add(step));
        compile(input("triton-softmax.ll"), "sm_90", options);
        assertThat(shown).containsExactly(ptx(input("triton-softmax.ll"), "sm_90", withToolkit()));
        assertThat(steps).containsExactly("parse", "link", "optimize", "emit", "assemble", "pack");
    }

    private String listing(GpuObject fatbin) throws IOException {
        assertThat(fatbin.format()).isEqualTo(Format.FATBIN);
        return tool("cuobjdump", "-lelf", "-lptx", Files.write(folder.resolve("k.fatbin"), fatbin.bytes()))
                .output();
    }

    private static List<ByteBuffer> code(byte[] cubin) {
        ElfFile elf = ElfFile.parse(cubin, "the cubin");
        return elf.sections().stream()
                .filter(section -> section.name().startsWith(".text."))
                .map(elf::contents)
                .toList();
    }
}
