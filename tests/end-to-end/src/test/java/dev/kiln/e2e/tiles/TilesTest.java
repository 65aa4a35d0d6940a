package dev.kiln.e2e.tiles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.e2e.tiles.OnDevice.On;
import dev.kiln.runtime.Choice;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import dev.kiln.tile.Matrix;
import dev.kiln.tile.Tile;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TilesTest {
    @Nested
    @On("host")
    class Host extends KernelCases {}

    @Nested
    @On("jvm")
    class Jvm extends KernelCases {
        @Test
        void tuningPassesOverASizeThatIsRefused() {
            var out = numbers(ElementType.F32, 16, 16);
            Launch launch = device.withChoices(Choice.constants(0, 20, 16))
                    .kernel((Integer rows, Matrix to) -> to.store(0, 0, Tile.filled(rows, 16, 2)))
                    .prepare(Grid.blocks(1), Matrix.of(out.buffer));
            launch.launch();
            check(out, 0, (_, _) -> 2);
            assertThat(launch.tuning().orElseThrow().passedOver().values())
                    .singleElement()
                    .asString()
                    .contains("20 by 16");
        }

        @Test
        void walksShareTheirMemory() {
            var a = numbers(ElementType.F32, 1, 1);
            var sums = numbers(ElementType.F32, 1, 1);
            device.kernel(TileKernels::walksTwice).launch(Grid.blocks(1), Matrix.of(a.buffer), Matrix.of(sums.buffer));
            check(sums, 0, (_, _) -> 2 * a.at(0, 0));
        }
    }

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends KernelCases {}

    @Nested
    @Tag("gpu")
    @On(value = "cuda", ampere = true)
    class CudaAmpere extends KernelCases {}
}
