package dev.kiln.rocdl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.object.amd.CodeObject;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks what the target makes with LLVM's own readers. */
class VendorToolsTest {
    private static final Map<String, String> NOTE_KEYS = Map.of(
            "registers", ".vgpr_count",
            "scalar-registers", ".sgpr_count",
            "register-spills", ".vgpr_spill_count",
            "scalar-register-spills", ".sgpr_spill_count",
            "shared-bytes", ".group_segment_fixed_size",
            "local-bytes", ".private_segment_fixed_size",
            "max-threads", ".max_flat_workgroup_size",
            "subgroup-size", ".wavefront_size");

    @TempDir
    Path folder;

    static List<String> chips() {
        return Amd.TARGET.chips();
    }

    @ParameterizedTest
    @MethodSource("chips")
    void everyChipGivesCodeThatSaysItIsForThatChip(String chip) {
        GpuObject object = Amd.compile(Amd.BLOCK_SUM, chip);

        CodeObject code = CodeObject.read(object.bytes(), chip);
        assertThat(code.target()).hasToString(chip);
        assertThat(code.version()).isEqualTo(chip.endsWith("generic") ? 6 : 5);
        assertThat(new String(object.bytes(), UTF_8)).contains("amdgcn-amd-amdhsa--" + chip);
    }

    @ParameterizedTest
    @CsvSource({
        "gfx90a:xnack+, 64, 3",
        "gfx90a:sramecc+:xnack-, 64, 3",
        "gfx942, 64, 3",
        "'gfx942,abi=600', 64, 4",
        "gfx1100, 32, 3",
        "'gfx1100,wave64', 64, 3",
        "gfx1201, 32, 3",
        "gfx11-generic, 32, 4"
    })
    void readelfAndObjdumpAgreeWithTheKernelTable(String target, int waveSize, int abiVersion) throws IOException {
        GpuObject object = Amd.compile(Amd.BLOCK_SUM, target);
        KernelSignature kernel = object.kernel("block_sum");

        String elf = readelf(object);
        String code = Run.of(Needs.tool("llvm-objdump-22"), "-d", "--syms", folder.resolve("k.hsaco"))
                .output();

        assertThat(kernel).hasToString("block_sum(readonly ptr, ptr, i32)");
        assertThat(kernel.properties())
                .containsEntry("shared-bytes", "1024")
                .containsEntry("max-threads", "1024")
                .containsEntry("subgroup-size", "" + waveSize);
        assertAgrees(kernel, elf);
        assertThat(elf)
                .containsPattern("ABI Version: +" + abiVersion)
                .contains("--" + object.target().chip());
        assertThat(explicitOffsets(elf)).containsExactly(kernel.offset(0), kernel.offset(1), kernel.offset(2));
        assertThat(code).contains("<block_sum>:", "block_sum.kd", "s_barrier", "s_endpgm");
        assertThat(code).doesNotContain("*UND*", "<unknown>");
        assertThat(Pattern.compile("\\bv(\\d+)\\b").matcher(code).results().map(v -> Long.parseLong(v.group(1))))
                .isNotEmpty()
                .allMatch(register -> register < kernel.number("registers").orElseThrow());
    }

    @Test
    void spillsAreCounted() throws IOException {
        var loads = new StringBuilder();
        var stores = new StringBuilder();
        IntStream.range(0, 40).forEach(i -> {
            loads.append("%v" + i + " = load volatile <4 x float>, ptr %p\n");
            stores.append("store volatile <4 x float> %v" + i + ", ptr %p\n");
        });
        GpuObject object = Amd.compile(Amd.kernel(loads.toString() + stores), "gfx900");

        assertThat(object.kernel("k").number("register-spills").orElseThrow()).isPositive();
        assertAgrees(object.kernel("k"), readelf(object));
    }

    @ParameterizedTest
    @CsvSource({"true, 3", "false, 21"})
    void aStaticMemrefIsOnePointer(boolean bare, int count) throws IOException {
        String memref = "ptr %N0, ptr %N1, i64 %N2, i64 %N3, i64 %N4, i64 %N5, i64 %N6";
        String ir = "define void @k(" + memref.replace('N', 'a') + ", " + memref.replace('N', 'b') + ", "
                + memref.replace('N', 'c') + ") \"kiln.kernel\""
                + " \"kiln.signature\"=\"memref<4x8xf32>, memref<4x8xf32>, memref<4x8xf32>\" {\n"
                + "store i64 %a3, ptr %c1\nret void\n}";

        GpuObject object = Amd.compile(ir, "gfx942", Amd.HSACO.withBarePointers(bare));

        assertThat(explicitOffsets(readelf(object))).hasSize(count);
        assertThat(object.kernel("k").parameters()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx90a:sramecc+:xnack-", "gfx942", "gfx11-generic"})
    void clangUnpacksTheBundle(String chip) throws IOException {
        GpuObject object = Amd.compile(Amd.BLOCK_SUM, chip, CompileOptions.defaults());
        Path bundle = Files.write(folder.resolve("k.fatbin"), object.bytes());
        Path hsaco = folder.resolve("k.hsaco");

        Run.of(
                        Needs.tool("clang-offload-bundler-22"),
                        "--unbundle",
                        "--type=o",
                        "--targets=hipv4-amdgcn-amd-amdhsa--" + chip,
                        "--input=" + bundle,
                        "--output=" + hsaco)
                .output();

        assertThat(object.format()).isEqualTo(Format.FATBIN);
        assertThat(hsaco).hasBinaryContent(Amd.compile(Amd.BLOCK_SUM, chip).bytes());
    }

    @Test
    void assemblyAndBitcodeAreWhatTheToolsTake() throws IOException {
        Path text = Files.writeString(folder.resolve("k.s"), Amd.assembly(Amd.BLOCK_SUM, "gfx942"));
        GpuObject offload = Amd.compile(Amd.BLOCK_SUM, "gfx942", Amd.HSACO.withFormat(Format.OFFLOAD));
        Path bitcode = Files.write(folder.resolve("k.bc"), offload.bytes());

        assertThat(Run.of(Needs.tool("llvm-mc-22"), "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", text)
                        .output())
                .contains(".amdhsa_kernel block_sum");
        assertThat(Run.of(Needs.tool("llvm-dis-22"), bitcode, "-o", "-").output())
                .contains("amdgpu_kernel void @block_sum", "\"amdhsa_code_object_version\", i32 500");
    }

    private String readelf(GpuObject object) throws IOException {
        Path file = Files.write(folder.resolve("k.hsaco"), object.bytes());
        return Run.of(Needs.tool("llvm-readelf-22"), "--file-header", "--notes", file)
                .output();
    }

    private static void assertAgrees(KernelSignature kernel, String elf) {
        NOTE_KEYS.forEach((ours, theirs) -> assertThat(elf)
                .containsPattern(theirs + ": +" + kernel.properties().get(ours) + "\n"));
    }

    private static List<Integer> explicitOffsets(String elf) {
        return Pattern.compile("\\.offset: +(\\d+)\\s+\\.size: +\\d+\\s+\\.value_kind: +(by_value|global_buffer)")
                .matcher(elf)
                .results()
                .map(argument -> Integer.valueOf(argument.group(1)))
                .toList();
    }
}
