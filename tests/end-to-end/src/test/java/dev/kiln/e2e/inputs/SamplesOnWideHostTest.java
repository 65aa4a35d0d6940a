package dev.kiln.e2e.inputs;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

/** Subgroups of 64 lanes, as on most AMD GPUs. */
class SamplesOnWideHostTest extends SampleResults {
    @Override
    Device open() {
        return Kiln.device("host", DeviceOptions.defaults().withSubgroupSize(64));
    }
}
