package dev.kiln.e2e.tiles;

import static dev.kiln.target.ElementType.BF16;
import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileException;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.Format;
import dev.kiln.tile.Matrices;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import dev.kiln.tile.Tiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tile library refuses, and where it says that is. */
class RefusalsTest {
    /** A line of the kernel, and how its only error starts. */
    private static final String[][] MISTAKES = {
        {"Tile.zeros(20, 16);", "a tile cannot be 20 by 16"},
        {"Tile.zeros(256, 256);", "a tile of 256 by 256 does not fit"},
        {"Tile.zeros(n, 16);", "the sizes and the types of tiles must be the same on every path"},
        {"Tile.zeros(16, 32).combine(Tile.zeros(16, 16), Float::sum);", "a tile of 16 by 32 cannot be combined"},
        {"Tile.zeros(1, 16).toF16();", "a factor cannot be 1 by 16"},
        {"Tiles.walk(f16.rows(0, 16), 24).iterator();", "a factor cannot be 16 by 24"},
        {"Tiles.walk(f16.rows(0, 16), 16).withStages(5);", "a walk cannot have 5 stages"},
        {"for (var s : Tiles.walk(f16.rows(0, 16), 16)) s.second();", "this walk has only one strip"},
        {product("Tile.zeros(16, 16)", "f16.rows(0, 16), f16.rows(0, 16), 32"), "a factor of 16 by 32 cannot multiply"},
        {product("Tile.zeros(16, 32)", "f16.rows(0, 16), f16.columns(0, 16), 32"), "a product of 16 by 16 cannot be"},
        {product("Tile.zeros(16, 16)", "f16.rows(0, 16), bf16.columns(0, 16), 32"), "the factors of a product must"},
        {product("Tile.zeros(16, 16)", "i8.rows(0, 16), i8.columns(0, 16), 32"), "the sums of i8 factors are ints"},
        {product("IntTile.zeros(16, 16)", "i8.rows(0, 16), i8.columns(0, 16), 16"), "a product of i8 factors cannot"},
        {product("IntTile.zeros(16, 16)", "i32.rows(0, 16), i32.columns(0, 16), 32"), "there is no product of i32"},
        {"i32.store(0, 0, Tile.zeros(16, 16));", "this matrix holds integers"},
        {"f32.loadInts(0, 0, 16, 16);", "this matrix holds no integers"},
        {"Matrix.of(ls).load(0, 0, 16, 16);", "a matrix holds f32, f16, bf16, i32 or i8"},
        {"Tiles.walk(f32.rows(0, 256), 256).iterator();", "with this, the kernel's tiles take"},
    };

    private static String product(String sums, String walk) {
        return "for (var s : Tiles.walk(" + walk + ")) " + sums + ".addProduct(s.first(), s.second());";
    }

    private static CompileException refusal(String annotations, String body, String target) {
        return catchThrowableOfType(
                CompileException.class,
                () -> Sources.compile(Sources.module(annotations, body), target, Format.OFFLOAD));
    }

    @Test
    void eachMistakeIsOneErrorAtItsLine() {
        var body = new StringBuilder();
        for (int i = 0; i < MISTAKES.length; i++) {
            body.append("if (n == " + i + ") { " + MISTAKES[i][0] + " }\n");
        }
        var errors = refusal("", body.toString(), "sm_80").diagnostics();
        assertThat(errors).hasSize(MISTAKES.length);
        for (int i = 0; i < MISTAKES.length; i++) {
            Diagnostic error = errors.get(i);
            assertThat(error.file()).hasValue("K.java");
            assertThat(error.line()).isEqualTo(i + 2);
            assertThat(error.message()).startsWith(MISTAKES[i][1]).doesNotContain("dev.kiln.tile");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @BlockSize({16, 16}) | host   | Tile.zeros(16, 16); | needs blocks of one dimension
            @BlockSize(48)       | sm_80  | Tile.zeros(16, 16); | cannot have blocks of 48 threads
            ''                   | gfx942 | for (var s : Tiles.walk(f16.rows(0, 16), 16)) for (var t : Tiles.walk(f16.rows(0, 32), 16)) {} | cannot start while another
            """)
    void blocksAndWalksThatCannotBe(String annotations, String target, String body, String message) {
        assertThat(refusal(annotations, body, target)).hasMessageContainingAll("K.java:2:", message);
    }

    @Test
    void jvmThrowsWhatTheCompilerWouldRefuse() {
        try (var device = Kiln.device("jvm");
                var memory = device.allocate(F32, 16, 32).fill(0)) {
            assertThatThrownBy(() -> device.kernel(() -> Tile.zeros(20, 16)).launch(Grid.blocks(1)))
                    .hasMessageContainingAll("cannot be 20 by 16", "RefusalsTest.java");
            var matrix = Matrix.of(memory);
            device.kernel(() -> {
                        for (var outer : Tiles.walk(matrix.rows(0, 16), 16)) {
                            Tiles.walk(matrix.rows(0, 16), 16).iterator().next();
                            matrix.store(0, 0, outer.first().toFloats());
                        }
                    })
                    .launch(Grid.blocks(1));
            assertThatThrownBy(device::synchronize).hasMessageContaining("after another has started");
        }
    }

    @Test
    void buffersThatDoNotFitAreRefusedBeforeAnyWork() {
        try (var device = Kiln.device("jvm");
                var all = device.allocate(F32, 8, 8).fill(1);
                var c = device.allocate(F32, 4, 4);
                var halves = device.allocate(BF16, 4, 4);
                var bytes = device.allocate(I8, 4, 4);
                var ints = device.allocate(I32, 4, 4);
                var doubles = device.allocate(F64, 4, 4)) {
            Buffer left = window(all, 0);
            refused(() -> Matrices.multiply(all, left, c), "cannot multiply [8, 8] by [4, 4] into [4, 4]");
            refused(() -> Matrices.multiply(all.reshape(4, 4, 4), left, c), "a factor's batch must be the result's");
            refused(() -> Matrices.multiply(all.reshape(64), left, c), "Reshape it to (rows, columns)");
            refused(() -> Matrices.multiply(halves, left, c), "The factors must be both");
            refused(() -> Matrices.multiply(doubles, doubles, c), "a matrix holds f32");
            refused(() -> Matrices.multiply(left, left, ints), "must be f32, f16 or bf16");
            refused(
                    () -> Matrices.multiply(bytes, bytes, ints, (_, _, sum) -> sum),
                    "pass the function to multiplyInts");
            refused(() -> Matrices.multiply(left, c, c), "overlaps the factor");
            refused(() -> Matrices.multiply(left, left, window(all, 3)), "overlaps the factor");
            refused(
                    () -> Matrices.multiply(left, left, c.strided(0, c.shape(), new long[] {2, 1})),
                    "share an address");

            Buffer right = window(all, 4);
            Matrices.multiply(left, left, right);
            assertThat(all.slice(0, 8).toFloatArray()).containsExactly(1, 1, 1, 1, 4, 4, 4, 4);
            right.close();
            assertThatThrownBy(() -> Matrices.multiply(left, left, right)).hasMessageContaining("closed");
        }
    }

    private static Buffer window(Buffer all, int column) {
        return all.strided(column, new long[] {4, 4}, new long[] {8, 1});
    }

    private static void refused(Runnable call, String message) {
        assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }
}
