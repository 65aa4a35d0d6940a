package dev.kiln.object.amd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.TargetAttribute;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompatibilityTest {
    private static final int HIP_6_3 = 60_342_134;
    private static final int HIP_6_4 = 60_443_482;

    @ParameterizedTest
    @CsvSource({
        "gfx90a:sramecc+:xnack-, gfx90a",
        "gfx90a:sramecc+:xnack-, gfx90a:xnack-",
        "gfx90a:sramecc+:xnack-, gfx90a:xnack-:sramecc+",
        "gfx906:sramecc+:xnack-, gfx9-generic:xnack-",
        "gfx950:sramecc+:xnack-, gfx9-4-generic",
        "gfx1036, gfx10-3-generic",
        "gfx1154, gfx11-generic",
        "gfx1250, gfx1250"
    })
    void fits(String device, String code) {
        Compatibility rules = Compatibility.of(device, HIP_6_4);

        assertThat(rules.whyNot(object("rocdl:" + code, Format.FATBIN))).isEmpty();
        assertThat(rules.rank(object("rocdl:" + code, Format.BINARY))).isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1101, rocdl:gfx1100, binary, needs gfx1101 or gfx11-generic",
        "gfx90a:sramecc+:xnack-, rocdl:gfx9-generic, binary, it is for gfx9-generic",
        "gfx908:sramecc+:xnack-, rocdl:gfx9-4-generic, binary, needs gfx908",
        "gfx1030, rocdl:gfx10-1-generic, binary, gfx10-3-generic",
        "gfx90a:sramecc+:xnack-, rocdl:gfx90a:xnack+, fatbin, it needs xnack+",
        "gfx906:xnack-, rocdl:gfx906:sramecc-, fatbin, it needs sramecc-",
        "gfx942, rocdl:gfx942, assembly, it is assembly",
        "gfx942, rocdl:gfx942, offload, it is offload",
        "gfx942, rocdl:gfx942:xnack, binary, malformed",
        "gfx942, nvptx:sm_90, fatbin, not code for an AMD GPU"
    })
    void saysWhyCodeDoesNotFit(String device, String target, String format, String reason) {
        Compatibility rules = Compatibility.of(device, HIP_6_4);
        GpuObject object = object(target, Format.parse(format));

        assertThat(rules.whyNot(object).orElseThrow()).contains(reason);
        assertThat(rules.rank(object)).isEqualTo(Compatibility.NO_FIT);
    }

    @Test
    void prefersTheOwnProcessorAndThenMoreFeatures() {
        Compatibility rules = Compatibility.of("gfx942:sramecc+:xnack-", HIP_6_4);

        List<Integer> ranks = Stream.of(
                        "gfx9-4-generic",
                        "gfx9-4-generic:sramecc+:xnack-",
                        "gfx942",
                        "gfx942:xnack-",
                        "gfx942:sramecc+:xnack-")
                .map(chip -> rules.rank(object("rocdl:" + chip, Format.BINARY)))
                .toList();

        assertThat(ranks).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void versionSixNeedsANewEnoughHip() {
        GpuObject object = object("rocdl:gfx1100", Format.BINARY).withProperties(Map.of(CodeObject.VERSION, "6"));

        assertThat(Compatibility.of("gfx1100", 60_241_133).whyNot(object).orElseThrow())
                .contains("ROCm 6.3");
        assertThat(Compatibility.of("gfx1100", HIP_6_3).whyNot(object)).isEmpty();
    }

    @Test
    void anOlderHipIsNeitherGivenNorAdvisedAGenericTarget() {
        Compatibility rules = Compatibility.of("gfx1101", HIP_6_3);
        GpuObject generic = object("rocdl:gfx11-generic", Format.BINARY);

        assertThat(rules.whyNot(generic).orElseThrow()).contains("gfx11-generic", "ROCm 6.4");
        assertThat(rules.rank(generic)).isEqualTo(Compatibility.NO_FIT);
        assertThat(rules.whyNot(object("rocdl:gfx1100", Format.BINARY)).orElseThrow())
                .endsWith("needs gfx1101");
    }

    @ParameterizedTest
    @CsvSource({"gfx90a:xnack-:sramecc+, gfx90a:sramecc+:xnack-", "gfx1154, gfx11-generic", "gfx1030:xnack-, gfx1030"})
    void namesWhatToCompileFor(String device, String chip) {
        assertThat(Compatibility.of(device, HIP_6_4).target()).isEqualTo(TargetAttribute.of("rocdl", chip));
    }

    @Test
    void theDriverGetsOnlyWholeCodeForItsDevice() {
        Compatibility rules = Compatibility.of("gfx90a:sramecc+:xnack+", HIP_6_4);
        GpuObject bundle = Samples.read(Samples.bundle()).getFirst();
        GpuObject cut = GpuObject.of(bundle.target(), Format.BINARY, Arrays.copyOf(Samples.hsaco(), 999), List.of());

        assertThat(rules.image(bundle)).isEqualTo(Samples.hsaco());
        assertThatThrownBy(() -> rules.image(cut))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContaining("truncated");
        assertThatThrownBy(() -> Compatibility.of("gfx90a:xnack-", HIP_6_4).image(bundle))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContaining("it needs xnack+");
    }

    private static GpuObject object(String target, Format format) {
        return GpuObject.of(TargetAttribute.parse(target), format, new byte[0], List.of());
    }
}
