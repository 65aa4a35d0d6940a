package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.TargetAttribute;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompatibilityTest {
    @TempDir
    Path folder;

    private static GpuObject object(Format format, byte[] bytes) {
        return GpuObject.of(TargetAttribute.of("nvptx", "sm_75"), format, bytes, List.of());
    }

    private static GpuObject ptx(String chip) {
        return object(Format.ASSEMBLY, Samples.PTX.replace("sm_75", chip).getBytes(UTF_8));
    }

    private GpuObject cubin(String chip) throws IOException {
        return object(Format.BINARY, Files.readAllBytes(new Samples(folder).cubin(chip)));
    }

    @ParameterizedTest
    @CsvSource({
        "sm_80, 80, true, true",
        "sm_80, 89, true, true",
        "sm_86, 80, false, false",
        "sm_80, 90, false, true",
        "sm_80, 87, false, true",
        "sm_90a, 90, true, true",
        "sm_90a, 100, false, false",
        "sm_100a, 103, false, false",
        "sm_100f, 103, true, true",
        "sm_100f, 120, false, false",
        "sm_120, 121, true, true"
    })
    void followsNvidiasRules(String chip, int device, boolean cubin, boolean ptx) {
        Architecture architecture = Architecture.parse(chip).orElseThrow();
        assertThat(architecture.cubinRunsOn(device)).isEqualTo(cubin);
        assertThat(architecture.ptxRunsOn(device)).isEqualTo(ptx);
    }

    @Test
    void prefersCubinsThenTheNearestArchitecture() throws IOException {
        List<GpuObject> worstFirst =
                List.of(ptx("sm_75"), ptx("sm_90"), ptx("sm_90a"), cubin("sm_90"), cubin("sm_90a"));
        assertThat(worstFirst.stream().map(o -> Compatibility.of(o, 90, 13000).rank()))
                .isSorted()
                .doesNotHaveDuplicates()
                .allMatch(rank -> rank > 0);
    }

    @Test
    void namesBothArchitectures() throws IOException {
        assertThat(Compatibility.of(cubin("sm_75"), 90, 13000))
                .isEqualTo(new Compatibility(0, "a cubin for sm_75 does not run on sm_90"));
    }

    @Test
    void namesBothPtxVersions() {
        assertThat(Compatibility.of(ptx("sm_75"), 90, 12000).reason()).contains("8.1", "8.0", "CUDA 12.0");
        assertThat(Compatibility.of(ptx("sm_75"), 90, 12010).runs()).isTrue();
    }

    @Test
    void looksInsideFatbins() throws IOException {
        GpuObject fatbin = object(Format.FATBIN, new Samples(folder).fatbin(List.of(), "sm_80"));
        assertThat(Compatibility.of(fatbin, 86, 0)).isEqualTo(Compatibility.of(cubin("sm_80"), 86, 0));
        assertThat(Compatibility.of(fatbin, 90, 0)).isEqualTo(Compatibility.of(ptx("sm_75"), 90, 0));
        assertThat(Compatibility.of(fatbin, 70, 0).reason()).contains("sm_80", "sm_75", "sm_70");
        assertThat(Compatibility.bestPtx(fatbin, 86, 0)).isPresent();
    }

    @ParameterizedTest
    @CsvSource({
        "61, sm_61",
        "88, sm_88",
        "90, sm_90",
        "101, sm_101",
        "103, sm_103",
        "107, sm_103",
        "110, sm_110",
        "111, sm_103",
        "125, sm_121"
    })
    void picksTheNewestPortableChip(int capability, String chip) {
        assertThat(Chips.bestFor(capability)).isEqualTo(chip);
    }

    @ParameterizedTest
    @CsvSource({"70, 11.0, 11000", "78, 11.8, 11080", "85, 12.5, 12060", "87, 12.8, 12080", "90, 13.0, 13000"})
    void mapsPtxVersionsToCuda(int ptx, String firstCuda, int driver) {
        assertThat(PtxVersions.firstCuda(ptx)).isEqualTo(firstCuda);
        assertThat(PtxVersions.newestFor(driver)).isEqualTo(ptx);
    }
}
