package dev.kiln.e2e.tiles;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.compiler.Compiler;
import dev.kiln.gpu.BFloat16;
import dev.kiln.gpu.ByteView2D;
import dev.kiln.gpu.FloatView2D;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.tile.IntTile;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import dev.kiln.tile.Tiles;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What tiles compile to for AMD. No AMD chip is here to run them. */
class AmdFormsTest {
    private static final Pattern MATRIX_INSTRUCTION = Pattern.compile("v_(mfma|wmma)_\\w+");

    private final Compiler compiler = Compiler.create();

    static final class EachElement {
        /** It has a product of bytes, one of a held f16 factor, and one of two held bf16 factors. */
        static void run(ByteView2D bytes, RecordView2D<Half> halves, RecordView2D<BFloat16> out) {
            Tile sums = Tile.zeros(16, 32);
            for (var step :
                    Tiles.walk(Matrix.of(bytes).rows(0, 16), Matrix.of(halves).columns(0, 32), 32)) {
                Tile squares = IntTile.zeros(16, 16)
                        .addProduct(step.first(), step.first().transposed())
                        .toFloats();
                sums = sums.addProduct(sums.toF16(), step.second()).addProduct(squares.toBf16(), sums.toBf16());
            }
            Matrix.of(out).store(0, 0, sums.exp());
        }
    }

    static final class LargeStep {
        static void run(FloatView2D a) {
            for (var step : Tiles.walk(Matrix.of(a).rows(0, 128), 128)) {
                Matrix.of(a).store(0, 0, step.first().toFloats());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx942:sramecc+:xnack- | v_mfma_f32_16x16x16_f16 v_mfma_f32_16x16x16_bf16 v_mfma_i32_16x16x32_i8
            gfx90a                 | v_mfma_f32_16x16x16f16
            gfx90a,untested-tiles  | v_mfma_f32_16x16x16f16 v_mfma_f32_16x16x16bf16_1k v_mfma_i32_16x16x16i8
            gfx1100                | v_wmma_f32_16x16x16_f16 v_wmma_f32_16x16x16_bf16 v_wmma_i32_16x16x16_iu8
            gfx1201                | v_wmma_f32_16x16x16_f16 v_wmma_f32_16x16x16_bf16 v_wmma_i32_16x16x16_iu8
            gfx1201,wave64         | ''
            gfx1030                | ''
            """)
    void eachChipGetsItsInstructions(String target, String instructions) throws IOException {
        GpuObject object = compile(EachElement.class, target);
        String assembly = new String(object.bytes(), US_ASCII);
        assertThat(MATRIX_INSTRUCTION
                        .matcher(assembly)
                        .results()
                        .map(MatchResult::group)
                        .distinct())
                .containsExactlyInAnyOrder(instructions.isEmpty() ? new String[0] : instructions.split(" ", -1));
        assertThat(assembly).contains("v_exp_f32", ".private_segment_fixed_size: 0");
        assertThat(object.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx900"})
    void aStepThatDoesNotFitIsRefusedAtItsLine(String target) {
        assertThatThrownBy(() -> compile(LargeStep.class, target))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("AmdFormsTest.java:", "take 73728 bytes of shared memory", "has 65536");
    }

    private GpuObject compile(Class<?> kernel, String target) throws IOException {
        try (InputStream in = kernel.getResourceAsStream("/" + kernel.getName().replace('.', '/') + ".class")) {
            var module = KernelModule.of("class", kernel.getName(), in.readAllBytes());
            var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
            return compiler.compile(module, TargetAttribute.parse(target), options)
                    .objects()
                    .getFirst();
        }
    }
}
