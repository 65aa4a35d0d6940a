package dev.kiln.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.kiln.testing.Fuzz;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever a parser takes, it must also take in the form in which Kiln writes it. */
class ParsersFuzzTest {
    @Test
    void shortTargets() {
        List<String> seeds = List.of("nvptx:sm_90,O=3,ftz=false", "gfx90a:xnack+,link=\"a,\\22b\",link=c d", "host");
        Fuzz.text(seeds, InvalidTargetException.class, text -> {
            TargetAttribute target = TargetAttribute.parse(text);
            assertThat(assertDoesNotThrow(() -> TargetAttribute.parse(target.toString())))
                    .isEqualTo(target);
        });
    }

    @Test
    void mlirTargets() {
        List<String> seeds = List.of(
                "#nvvm.target<O = 3 : i32, chip = \"sm_90\", flags = {ftz, \"a-b\" = [\"-v\", 1]}>",
                "#rocdl.target<abi = \"500\", features = \"+a,-b\", link = [\"\\C3\\A9\\n\"], verifyTarget = true>");
        Fuzz.text(seeds, InvalidTargetException.class, text -> {
            String printed = TargetAttribute.parse(text).toMlir("x");
            assertThat(assertDoesNotThrow(() -> TargetAttribute.parse(printed)).toMlir("x"))
                    .isEqualTo(printed);
        });
    }

    @Test
    void signatures() {
        List<String> seeds = List.of(
                "i64, readonly ptr<f32>, memref<4x?xf32, strided<[?, -1], offset: 2>, 1 : i32>",
                "struct<i8, struct<vector<2xf64>>>, bytes<32, 16>, bare memref<4x8xbf16>, array<i1>, view<index>, fault, !llvm.ptr<1>");
        Fuzz.text(seeds, IllegalArgumentException.class, text -> {
            List<Parameter> parameters = Parameter.parseList(text);
            String printed = KernelSignature.of("k", parameters).parameterText();
            assertThat(assertDoesNotThrow(() -> Parameter.parseList(printed))).isEqualTo(parameters);
        });
    }

    @Test
    void kilnFiles() {
        // Sealing gets the damage past the checksum, to the code behind it.
        Fuzz.bytes(List.of(KilnFiles.SAMPLE.toBytes()), InvalidBinaryException.class, bytes -> {
            GpuBinary binary = GpuBinary.fromBytes(bytes.length < 28 ? bytes : KilnFiles.seal(bytes));
            assertThat(assertDoesNotThrow(() -> GpuBinary.fromBytes(binary.toBytes())))
                    .isEqualTo(binary);
        });
    }
}
