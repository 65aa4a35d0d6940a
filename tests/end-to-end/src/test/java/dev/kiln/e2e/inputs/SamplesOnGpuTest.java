package dev.kiln.e2e.inputs;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
class SamplesOnGpuTest extends SampleResults {
    @Override
    Device open() {
        Needs.gpu(Kiln.devices().stream().anyMatch(info -> info.driver().equals("cuda")));
        return Kiln.device("cuda");
    }

    @Override
    Kernel kernel(Sample sample, String name) {
        return sample.onGpu(device, name);
    }
}
