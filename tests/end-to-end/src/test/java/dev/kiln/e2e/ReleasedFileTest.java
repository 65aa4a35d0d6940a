package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.SanitizerException;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens and runs the {@link Released} {@code .kiln} files. {@link CudaScenario} and the OpenCL tests run two more objects. */
class ReleasedFileTest {
    public record Inner(byte second, double third) {}

    public record Nested(byte first, Inner inner) {}

    public record Vector(float x, float y, float z) {}

    private static final Nested NESTED = new Nested((byte) 1, new Inner((byte) 2, 3));
    private static final Vector VECTOR = new Vector(4, 5, 6);

    @Test
    void opens() {
        GpuBinary binary = Released.open("version-1.kiln");

        assertThat(binary.abiVersion()).isEqualTo(1);
        assertThat(binary.objects())
                .extracting(object -> object.target().chip())
                .containsExactly("x86-64", "sm_75", "gfx942");
        assertThat(binary.objects().getLast().kernels())
                .hasToString("[Mirror#mirror(f32, readonly array<f32>, array<f32>, fault)]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shared-offset.kiln | host:x86-64 nvptx:sm_75 rocdl:gfx942 | fault, shared_offset, shared_offset)
            spirv.kiln         | spirv                                | array<record<"Rotate$Pair", struct<i32, f32>>>
            tensor-map.kiln    | nvptx:sm_90a host:x86-64             | fault, tensor_map, tensor_map)
            layouts.kiln       | host:x86-64 host:x86-64,sanitize     | (struct<i8, struct<i8, f64>>, vector<3xf32>, ptr)
            """)
    void kernelAbi2Opens(String file, String targets, String parameters) {
        GpuBinary binary = Released.open(file);

        assertThat(binary.abiVersion()).isEqualTo(2);
        assertThat(binary.objects()).map(object -> object.target().toString()).containsExactly(targets.split(" ", -1));
        assertThat(binary.objects().getFirst().kernels())
                .singleElement()
                .asString()
                .contains(parameters);
    }

    @Test
    void runsOnTheHost() {
        try (Device device = Kiln.device("host")) {
            run(device);
            Released.rotate(device, "shared-offset.kiln");
            multiply(device);
        }
    }

    @Test
    @Tag("gpu")
    void runsOnAnNvidiaGpu() {
        try (Device device = NvidiaGpu.open()) {
            run(device);
            Released.rotate(device, "shared-offset.kiln");
            if (device.info().target().chip().equals("sm_90")) {
                multiply(device);
            }
        }
    }

    @Test
    void nestedStructsAndVectorsKeepTheirLayouts() {
        try (Device device = Kiln.device("host");
                var out = device.allocate(ElementType.F32, 2)) {
            device.kernel(Released.open("layouts.kiln")).launch(Grid.blocks(1), NESTED, VECTOR, out);
            assertThat(out.toFloatArray()).containsExactly(2, 6);
        }
    }

    @Test
    void sanitizedCodeStillReports() {
        try (Device device = Kiln.device("host", DeviceOptions.defaults().withSanitize(true));
                var tooShort = device.allocate(ElementType.F32, 1)) {
            device.kernel(Released.open("layouts.kiln")).launch(Grid.blocks(1), NESTED, VECTOR, tooShort);
            assertThatExceptionOfType(SanitizerException.class)
                    .isThrownBy(device::synchronize)
                    .matches(report -> report.kind() == SanitizerException.Kind.INVALID_ACCESS)
                    .withMessageContaining("write");
        }
    }

    private static void run(Device device) {
        Kernel mirror = device.kernel(Released.open("version-1.kiln"));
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

    private static void multiply(Device device) {
        try (var a = device.allocate(ElementType.BF16, 50, 72).fill(0.5);
                var b = device.allocate(ElementType.BF16, 72, 24).fill(3);
                var c = device.allocate(ElementType.F32, 50, 24).fill(0)) {
            device.kernel(Released.open("tensor-map.kiln")).launch(Grid.blocks(1), a, b, c);
            assertThat(c.toFloatArray()).containsOnly(108);
        }
    }
}
