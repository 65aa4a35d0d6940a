package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A file of format version 1, from {@code released/Mirror.java}. If this fails, mend Kiln and not the file. */
class ReleasedFileTest {
    @Test
    void opens() throws IOException {
        GpuBinary binary = version1();

        assertThat(binary.abiVersion()).isEqualTo(1);
        assertThat(binary.objects())
                .extracting(object -> object.target().chip())
                .containsExactly("x86-64", "sm_75", "gfx942");
        assertThat(binary.objects().getLast().kernels())
                .hasToString("[Mirror#mirror(f32, readonly array<f32>, array<f32>, fault)]");
    }

    @Test
    void runsOnTheHost() throws IOException {
        try (Device device = Kiln.device("host")) {
            run(device);
        }
    }

    @Test
    @Tag("gpu")
    void runsOnAnNvidiaGpu() throws IOException {
        try (Device device = NvidiaGpu.open()) {
            run(device);
        }
    }

    private static void run(Device device) throws IOException {
        Kernel mirror = device.kernel(version1());
        Grid grid = Grid.blocks(2).withBlock(4);
        try (var x = device.upload(new float[] {1, 2, 3, 4, 5, 6, 7, 8});
                var y = device.allocate(ElementType.F32, 8)) {
            mirror.launch(grid, 10f, x, y);
            assertThat(y.toFloatArray()).containsExactly(40, 30, 20, 10, 80, 70, 60, 50);

            mirror.launch(grid, 10f, x, y.slice(0, 7));
            assertThatExceptionOfType(ArrayIndexOutOfBoundsException.class)
                    .isThrownBy(device::synchronize)
                    .withMessageContainingAll("Index 7", "Mirror.java:11");
        }
    }

    private static GpuBinary version1() throws IOException {
        try (InputStream in = ReleasedFileTest.class.getResourceAsStream("released/version-1.kiln")) {
            return GpuBinary.fromBytes(in.readAllBytes());
        }
    }
}
