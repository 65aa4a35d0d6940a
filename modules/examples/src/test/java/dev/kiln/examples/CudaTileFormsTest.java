package dev.kiln.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each form of the tile examples that the GPU can: its own, and from a file of PTX, those of older chips. */
@Tag("gpu")
class CudaTileFormsTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "sm_75", "sm_80", "sm_86"})
    void eachFormGivesTheRightNumbers(String chip) throws IOException {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        try (var device = Kiln.device("cuda")) {
            var examples = new TileExamples(device);
            Kernel multiply = kernel(device, TileMultiply.class, chip);
            Kernel attend = kernel(device, Attention.class, chip);
            if (chip.isEmpty() && device.info().target().chip().equals("sm_90")) {
                assertThat(multiply.object().target().chip()).isEqualTo("sm_90a");
            }
            for (int[] size : new int[][] {{1, 1, 1}, {256, 512, 640}, {300, 520, 712}, {131, 257, 333}}) {
                examples.checkProduct(multiply, size[0], size[1], size[2]);
            }
            for (int[] size : new int[][] {{1, 1, 1, 1}, {2, 256, 640, 128}, {3, 130, 701, 64}, {2, 5, 333, 21}}) {
                examples.checkAttention(attend, size[0], size[1], size[2], size[3]);
            }
        }
    }

    private static Kernel kernel(Device device, Class<?> example, String chip) throws IOException {
        try (InputStream in = example.getResourceAsStream(example.getSimpleName() + ".class")) {
            var module = KernelModule.of("class", example.getName(), in.readAllBytes());
            if (chip.isEmpty()) {
                return device.kernel(module);
            }
            var options = CompileOptions.defaults().withFormat(Format.ASSEMBLY);
            GpuBinary binary = Compiler.create().compile(module, TargetAttribute.parse(chip), options);
            return device.kernel(GpuBinary.fromBytes(binary.toBytes()));
        }
    }
}
