package dev.kiln.e2e.tiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Needs;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random chains of products give what {@code jvm} does. An assembler's faults with {@code wgmma} show only in some mixes of
 * registers. All the numbers are small integers, so the order of a sum does not matter.
 */
@Tag("gpu")
class RandomTilesFuzzTest {
    private static final int SIDE = 512;

    private static final String KERNEL = """
            import dev.kiln.gpu.*;
            import dev.kiln.tile.*;
            class K {
                static final int R = ROWS, N = WIDTH;

                private static Tile small(Tile tile) {
                    return tile.map(v -> (int) v % 3);
                }

                static void k(RecordView2D<Half> in, FloatView3D out, int[] table) {
                    Matrix m = Matrix.of(in);
                    Factor f0 = m.load(1, 8, R, N).toF16(), f1 = m.load(2, 16, R, N).toF16();
                    Tile base = m.load(3, 0, R, N), t0 = Tile.zeros(R, N), t1 = Tile.filled(R, N, 1);
                    for (var step : Tiles.walk(m.rows(5, R), m.columns(LEFT, N), N).steps(0, 6).withStages(STAGES)) {
                        int at = step.start() / N;
                        BODY
                    }
                    Matrix.of(out).plane(0).store(0, 0, t0);
                    Matrix.of(out).plane(1).store(0, 0, t1);
                }
            }
            """;

    /** Seed 83 drops a product that is still in flight. */
    static LongStream seeds() {
        long first = Long.getLong("kiln.fuzz.first", 80);
        return LongStream.range(first, first + Integer.getInteger("kiln.fuzz.runs", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theGpuAgreesWithTheJvm(long seed) {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        var random = new Random(new Random(seed).nextLong());
        var body = new StringBuilder();
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            body.append(pick(random, "", "", "", "if (at % 3 != 1) ")).append(statement(random));
        }
        String source = KERNEL.replace("ROWS", pick(random, "64", "128"))
                .replace("WIDTH", pick(random, "32", "64", "64", "96"))
                .replace("LEFT", pick(random, "0", "0", "0", "3"))
                .replace("STAGES", Integer.toString(random.nextInt(2, 5)))
                .replace("BODY", body + pick(random, "", "", "", "if (at == table.length / 20) break;"));
        assertThat(Arrays.mismatch(run("cuda", source), run("jvm", source)))
                .as(source)
                .isEqualTo(-1);
    }

    private static String statement(Random random) {
        String target = pick(random, "t0", "t1");
        String other = pick(random, "t0", "t1");
        String left = pick(random, "step.first()", "step.first()", "f0", "f1", "small(" + other + ").toF16()");
        String product = pick(random, target, target, other, "base", "Tile.zeros(R, N)") + ".addProduct(" + left
                + ", step.second()" + pick(random, "", ".transposed()") + ")";
        String then = pick(
                random,
                "",
                "",
                "",
                ".mapIndexed((i, j, v) -> at + j < table.length ? v + table[at + j] : 0)",
                ".combine(small(" + other + ").reduceRows(Math::max), Float::sum)");
        return target + " = " + product + then + ";\n";
    }

    private static String pick(Random random, String... options) {
        return options[random.nextInt(options.length)];
    }

    private static float[] run(String name, String source) {
        var random = new Random(1);
        float[] numbers = new float[SIDE * SIDE];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = random.nextInt(-1, 2);
        }
        try (var device = Kiln.device(name);
                var in = device.upload(ElementType.F16, numbers);
                var out = device.allocate(ElementType.F32, 2, 128, 96).fill(0);
                var table = device.upload(random.ints(60, -2, 3).toArray())) {
            device.kernel(KernelModule.of("java", "K.java", source).withKernel("k"))
                    .launch(Grid.blocks(1), in.reshape(SIDE, SIDE), out, table);
            float[] result = out.toFloatArray();
            for (int i = 0; i < result.length; i++) {
                result[i] += 0f; // A zero's sign depends on the order.
            }
            return result;
        }
    }
}
