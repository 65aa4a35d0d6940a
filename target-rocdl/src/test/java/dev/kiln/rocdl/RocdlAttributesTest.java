package dev.kiln.rocdl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.InvalidTargetException;
import dev.kiln.target.TargetAttribute;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RocdlAttributesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rocdl                                                          | rocdl:gfx900
            GFX942                                                         | rocdl:gfx942
            gfx90a:xnack+:sramecc-                                         | rocdl:gfx90a:sramecc-:xnack+
            gfx90a,features=-xnack,features=+tgsplit                       | rocdl:gfx90a:xnack-,features=+tgsplit
            gfx942,wave64,abi=5,daz=false,correct_sqrt                     | rocdl:gfx942
            gfx1100,features=+wavefrontsize64                              | rocdl:gfx1100,wave64
            gfx1100,wave64=false,abi=6                                     | rocdl:gfx1100,abi=600
            gfx11-generic,abi=600,triple=amdgcn-amd-amdhsa                 | rocdl:gfx11-generic
            '#rocdl.target<chip = "gfx1100", flags = {no_wave64}>'         | rocdl:gfx1100
            '#rocdl.target<chip = "gfx1100", flags = {no_wave64, wave64}>' | rocdl:gfx1100,wave64
            '#rocdl.target<abi = "500", flags = {unsafe_sqrt}>'            | rocdl:gfx900,correct-sqrt=false
            '#rocdl.target<O = 1, flags = {finite_only}>'                  | rocdl:gfx900,O=1,finite-only
            """)
    void equalTargetsGetOneSpelling(String given, String expected) {
        TargetAttribute normal = Amd.normalize(given);

        assertThat(normal).hasToString(expected);
        assertThat(Amd.TARGET.normalize(normal)).isEqualTo(normal);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx9422                                        | Did you mean 'gfx942'?
            gfx803                                         | The chips are: gfx900
            gfx1154                                        | It runs gfx11-generic code
            gfx1100:xnack+                                 | gfx1100 has no feature 'xnack'
            gfx900:sramecc+                                | Its features are: xnack
            rocdl:gfx90a:xnack                             | needs + or -
            gfx90a:xnack+:xnack-                           | given twice
            gfx90a:xnack+,features=-xnack                  | sets xnack both ways
            gfx1100,wave64,features=+wavefrontsize32       | sets the wave size both ways
            gfx942,no_wave64                               | only waves of 64
            gfx12-generic,abi=500                          | needs code object version 6
            gfx942,features=+cumod                         | Did you mean 'cumode'?
            """)
    void refusesWithTheCause(String given, String cause) {
        assertThatThrownBy(() -> Amd.normalize(given))
                .isInstanceOf(InvalidTargetException.class)
                .hasMessageContaining(cause);
    }
}
