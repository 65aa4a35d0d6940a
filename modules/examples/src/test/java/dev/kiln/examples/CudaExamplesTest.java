package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
class CudaExamplesTest extends ExamplesTest {
    @Override
    Device open() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        return Kiln.device("cuda");
    }
}
