package dev.kiln.e2e.opencl;

import dev.kiln.e2e.Released;
import dev.kiln.runtime.Device;
import org.junit.jupiter.api.Test;

class ReleasedSpirvTest {
    @Test
    void aFileOfVersion1Runs() {
        try (Device device = Opencl.open()) {
            Released.rotate(device, "spirv.kiln");
        }
    }
}
