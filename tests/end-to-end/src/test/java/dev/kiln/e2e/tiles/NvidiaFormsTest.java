package dev.kiln.e2e.tiles;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.compiler.Compiler;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Parameter;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What tiles compile to for NVIDIA. The tests tagged {@code gpu} run it. */
class NvidiaFormsTest {
    /** The index of {@code ls} is checked where the first text stands, or the second. */
    private static KernelModule product(String inWalk, String after) {
        return Sources.module("", """
                Tile sum = Tile.zeros(64, 32);
                for (var step : Tiles.walk(bf16.rows(0, 64), bf16.columns(0, 32), 32)) {
                    sum = sum.addProduct(step.first(), step.second()); %s
                }
                %s f32.store(0, 0, sum.map(v -> Gpu.sqrt(v) / n));
                """.formatted(inWalk, after));
    }

    private static String ptx(KernelModule module, String chip) {
        return new String(Sources.compile(module, chip, Format.ASSEMBLY).bytes(), US_ASCII);
    }

    @ParameterizedTest
    @CsvSource({"sm_75, fma.rn.f32, mma", "sm_80, mma.sync cp.async.cg, wgmma", "sm_90, mma.sync cp.async.cg, wgmma"})
    void eachChipGetsItsInstructions(String chip, String present, String absent) {
        assertThat(ptx(product("", ""), chip)).contains(present.split(" ", -1)).doesNotContain(absent);
    }

    /** The assembler warns if a call, or a way out, makes it wait for each {@code wgmma}. */
    @Test
    void aLiveHopperGetsItsOwnFormAndKeepsItsTensorMaps() {
        var options = CompileOptions.defaults().withToolkit(Needs.cudaToolkit()).withAssembler("nvjitlink");
        GpuBinary binary = Compiler.create()
                .compileForDevice(product("", "ls.set(0, n, 1);"), TargetAttribute.parse("nvptx:sm_90"), options);
        GpuObject object = GpuBinary.fromBytes(binary.toBytes()).objects().getFirst();
        assertThat(object.target().chip()).isEqualTo("sm_90a");
        assertThat(binary.objects().getFirst().warnings()).isEmpty();
        assertThat(object.kernels().getFirst().parameters()).endsWith(Parameter.tensorMap(), Parameter.tensorMap());
        assertThat(object.kernels().getFirst().properties())
                .containsKey("tensor-maps")
                .containsEntry("local-bytes", "0");
    }

    /** If threads were taken to read different lengths, the loop would be rewritten so that they meet. */
    @Test
    void aLengthFromMemoryLeavesTilesInRegisters() {
        KernelModule module = KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*;
                import dev.kiln.tile.*;
                class K {
                    static void k(RecordView2D<Half> a, int[] lengths, FloatView2D out) {
                        Tile top = Tile.zeros(64, 1);
                        for (var step : Tiles.walk(Matrix.of(a).rows(0, 64), 64).steps(0, lengths[Gpu.blockIdX()])) {
                            top = top.combine(step.first().toFloats().reduceRows(Math::max), Math::max);
                        }
                        Matrix.of(out).store(0, 0, top);
                    }
                }
                """);
        assertThat(ptx(module, "sm_80")).doesNotContain(".local", "vote.sync.ballot");
    }

    @Test
    void onlyAPlainAccumulationIsLeftInFlight() {
        String lags = "wgmma.wait_group.sync.aligned 1";
        assertThat(ptx(product("", ""), "sm_90a")).contains(lags);
        assertThat(ptx(product("if (step.start() == n) sum = Tile.zeros(64, 32);", ""), "sm_90a"))
                .doesNotContain(lags);
    }

    @Test
    void aWarpgroupIsCountedOnlyWhereAThreadMayHaveLeft() {
        assertThat(ptx(product("", "ls.set(0, n, 1);"), "sm_90a"))
                .contains("wgmma.mma_async", "cp.async.bulk.tensor")
                .doesNotContain("gatherWarpgroup");
        assertThat(ptx(product("ls.set(step.start(), n, 1);", ""), "sm_90a")).contains("gatherWarpgroup");
        assertThat(ptx(product("if (Gpu.threadIdX() == n) return;", ""), "sm_90a"))
                .contains("gatherWarpgroup");
    }
}
