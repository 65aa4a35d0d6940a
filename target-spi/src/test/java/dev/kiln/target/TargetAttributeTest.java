package dev.kiln.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TargetAttributeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host                                  | host  | ''
            nvptx:sm_90,O=3,ftz                   | nvptx | sm_90
            rocdl:gfx90a:xnack+                   | rocdl | gfx90a:xnack+
            SM_90                                 | ''    | sm_90
            ' GFX942 , daz '                      | ''    | gfx942
            gfx90a:sramecc+:xnack-                | ''    | gfx90a:sramecc+:xnack-
            gfx10-3-generic                       | ''    | gfx10-3-generic
            '#nvvm.target'                        | nvvm  | ''
            '#nvvm.target<>'                      | nvvm  | ''
            '#rocdl.target<chip = "gfx90a:xnack+">' | rocdl | gfx90a:xnack+
            """)
    void readsTheNameAndTheChip(String text, String name, String chip) {
        TargetAttribute target = TargetAttribute.parse(text);

        assertThat(target.name()).isEqualTo(name);
        assertThat(target.chip()).isEqualTo(chip);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x:c,finite_only                      | x:c,FINITE-ONLY=True
            x:c,ftz,o=1                          | x:c,O=1,ftz
            x:c,O=1,fast,ftz                     | #x.target<flags = {ftz, fast}, chip = "c", O = 1 : i32>
            x,fast=false                         | #x.target<flags = {fast = false}, verifyTarget = false>
            x,features=+a,features=-b            | #x.target<features = "+a,-b">
            x,link=a.bc,link="b,c.bc"            | #x.target<link = ["a.bc", "b,c.bc"]>
            x,link=\u00e9                        | #x.target<link = ["\\C3\\A9"]>
            x,ptxas-cmd-options=-v               | #x.target<flags = {"ptxas-cmd-options" = ["-v"]}>
            """)
    void spellingsAgree(String first, String second) {
        assertThat(TargetAttribute.parse(first))
                .isEqualTo(TargetAttribute.parse(second))
                .hasSameHashCodeAs(TargetAttribute.parse(second));
    }

    @Test
    void theLastValueWinsAndAListKeepsAll() {
        TargetAttribute target = TargetAttribute.parse("x,ftz,ftz=false,link=b,link=a,O=2");

        assertThat(target.flag("ftz")).isFalse();
        assertThat(target.values("link")).containsExactly("b", "a");
        assertThat(target.optLevel()).hasValue(2);
    }

    @Test
    void printsAsMlirDoes() {
        assertThat(TargetAttribute.parse("nvptx:sm_70,ftz,fast,O=1").toMlir("nvvm"))
                .isEqualTo("#nvvm.target<O = 1, chip = \"sm_70\", flags = {fast, ftz}>");
        assertThat(TargetAttribute.parse("rocdl,no-wave64,finite-only,link=a.bc,link=b.bc")
                        .toMlir("rocdl"))
                .isEqualTo("#rocdl.target<flags = {finite_only, no_wave64}, link = [\"a.bc\", \"b.bc\"]>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                 | expected a target or a chip at column 1
            nvptx:                             | expected NAME or NAME:CHIP
            sm_90,                             | expected a key or a flag
            sm_90 sm_80                        | unexpected text at column 7
            x,features=+a,+b                   | quote a value that holds a comma
            x,link="a                          | closing quote
            x,link="C:\\lib"                   | unknown escape
            '#x.target<O = 1, O = 2>'          | is given twice
            '#x.target<chip = sm_90>'          | column 18
            '#x.target<flags = {ftz>'          | expected
            """)
    void refusesWithTheCauseAndThePlace(String text, String cause) {
        assertThatThrownBy(() -> TargetAttribute.parse(text))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContainingAll(cause, "NAME[:CHIP]");
    }

    @Test
    void refusesALevelOutOfRangeAndEndlessText() {
        assertThatThrownBy(() -> TargetAttribute.parse("sm_90,O=4").optLevel()).hasMessageContaining("0, 1, 2 or 3");
        assertThatThrownBy(() -> TargetAttribute.parse("x" + ",a".repeat(100_000)))
                .hasMessageContaining("longer than")
                .message()
                .hasSizeLessThan(500);
    }

    @ParameterizedTest
    @CsvSource({"llvm,OFFLOAD", "offloading,OFFLOAD", "PTX,ASSEMBLY", "isa,ASSEMBLY", "hsaco,BINARY", "fatbinary,FATBIN"
    })
    void aFormatHasSeveralSpellings(String text, Format format) {
        assertThat(Format.parse(text)).isEqualTo(format);
        assertThatThrownBy(() -> Format.parse(text + "x"))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining("binary, bin, cubin, hsaco");
    }
}
