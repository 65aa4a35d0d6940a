package dev.kiln.nvptx;

import static dev.kiln.nvptx.Compiles.TARGET;
import static dev.kiln.nvptx.Compiles.attribute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.TargetOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    nvptx                                                        | nvptx:sm_75
                    SM_90A                                                       | nvptx:sm_90a
                    compute_80,fast=false,ftz                                    | nvptx:sm_80,ftz
                    '#nvvm.target<chip = "sm_90", features = "+ptx60">'          | nvptx:sm_90
                    '#nvvm.target<features = "+ptx70,+sm_75,+ptx80">'            | nvptx:sm_75,features=+ptx80
                    '#nvvm.target<O = 1, triple = "nvptx64-nvidia-cuda">'        | nvptx:sm_75,O=1
                    """)
    void givesEqualTargetsOneSpelling(String written, String normal) {
        assertThat(attribute(written)).hasToString(normal).isEqualTo(attribute(normal));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    sm90                            | Did you mean 'sm_90'?
                    sm_125                          | a fatbin for sm_121 will do
                    nvptx:help                      | The chips are: sm_50
                    sm_90,features=+avx2            | unknown feature '+avx2'
                    sm_90,features=+ptx79           | unknown feature '+ptx79'
                    sm_90,triple=nvptx-nvidia-cuda  | Use nvptx64-nvidia-cuda
                    """)
    void refusesWhatLlvmWouldOnlyWarnOf(String written, String message) {
        assertThatThrownBy(() -> attribute(written))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining(message);
    }

    @Test
    void declaresEverythingThatMlirMayWrite() {
        TargetAttribute full = TargetAttribute.parse("""
                #nvvm.target<O = 2, triple = "nvptx64-nvidia-cuda", chip = "sm_90", features = "+ptx80",
                    flags = {fast, ftz, "collect-compiler-diagnostics", "ptxas-cmd-options" = ["-v", "-lineinfo"]},
                    link = ["a.bc"], verifyTarget = false>""");
        assertThat(TARGET.options())
                .map(TargetOption::name)
                .containsExactlyInAnyOrderElementsOf(full.options().keySet());
    }

    @Test
    void llvmKnowsEveryChip() {
        for (String chip : TARGET.chips()) {
            int version = NvptxAttributes.ptxVersion(attribute(chip));
            assertThat(Compiles.ptx(Compiles.kernel(""), chip))
                    .contains(".version " + version / 10 + "." + version % 10 + "\n.target " + chip + "\n");
        }
    }
}
