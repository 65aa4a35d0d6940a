package dev.kiln.e2e.inputs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.runtime.TensorMap;
import dev.kiln.runtime.TensorMap.Swizzle;
import dev.kiln.target.ElementType;
import dev.kiln.testing.Needs;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tensor is 20 rows of 72 in memory with rows of 80, so its last tiles reach past both of its edges. */
@Tag("gpu")
class TensorMapGpuTest {
    private static final int ROWS = 20;
    private static final int COLUMNS = 72;
    private static final int PITCH = 80;
    private static final Grid TILES = Grid.blocks(3, 3).withBlock(32, 8);

    private Device device;

    @BeforeEach
    void open() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        device = Kiln.device("cuda");
        Needs.gpu(Double.parseDouble(device.info().properties().get("compute-capability")) >= 9);
    }

    @AfterEach
    void close() {
        if (device != null) {
            device.close();
        }
    }

    /** The second map takes the first one's place in memory, so the hardware must not have kept that. */
    @Test
    void anMlirKernelLoadsTiles() {
        Kernel load = Sample.TILES_MLIR.onGpu(device, "plain::load");
        try (Buffer memory = device.upload(table(2 * ROWS, PITCH, (row, column) -> 100 * row + column + 1));
                Buffer out = device.allocate(ElementType.F32, 24, 96)) {
            for (int first : new int[] {0, ROWS}) {
                try (TensorMap map = TensorMap.of(tensor(memory, first), 8, 32)) {
                    load.launch(TILES, map, out);
                    assertThat(out.toFloatArray()).containsExactly(table(24, 96, (r, c) -> element(first, r, c)));
                }
            }
        }
    }

    /** In a row of 128 bytes, the index of each group of four floats is xor-ed with the row's. */
    @Test
    void anMlirKernelLoadsSwizzledTilesIntoDynamicMemory() {
        try (Buffer memory = device.upload(table(ROWS, PITCH, (row, column) -> 100 * row + column + 1));
                Buffer out = device.allocate(ElementType.F32, 24, 96);
                TensorMap map = TensorMap.of(tensor(memory, 0), Swizzle.BYTES_128, 8, 32)) {
            Sample.TILES_MLIR.onGpu(device, "swizzled::load").launch(TILES.withSharedBytes(1024), map, out);
            assertThat(out.toFloatArray()).containsExactly(table(24, 96, (r, c) -> element(0, r, c ^ (r % 8 * 4))));
        }
    }

    /** The fill, the kernel and the copy back are on three streams, and only the map ties the kernel to the others. */
    @Test
    void aCudaKernelStoresTilesThroughAMapThatItTakesByValue() {
        Kernel store = Sample.TILES_CPP.onGpu(device, "store");
        try (Buffer memory = device.allocate(ElementType.F32, 1 << 26);
                TensorMap map = TensorMap.of(tensor(memory, 0), 8, 32);
                Stream filling = device.newStream();
                Stream storing = device.newStream()) {
            memory.fill(0, filling);
            store.launch(storing, TILES, 100f, map, 1f);
            assertThat(memory.slice(0, 24 * PITCH).toFloatArray())
                    .containsExactly(table(24, PITCH, (row, column) -> element(0, row, column)));
        }
    }

    private static Buffer tensor(Buffer memory, int firstRow) {
        return memory.strided((long) firstRow * PITCH, new long[] {ROWS, COLUMNS}, new long[] {PITCH, 1});
    }

    private static int element(int firstRow, int row, int column) {
        return row < ROWS && column < COLUMNS ? 100 * (firstRow + row) + column + 1 : 0;
    }

    private static float[] table(int rows, int columns, IntBinaryOperator value) {
        float[] table = new float[rows * columns];
        for (int i = 0; i < table.length; i++) {
            table[i] = value.applyAsInt(i / columns, i % columns);
        }
        return table;
    }
}
