package dev.kiln.e2e.inputs;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

/** The samples give their results, and no report. */
class SamplesOnSanitizedHostTest extends SamplesOnHostTest {
    @Override
    Device open() {
        return Kiln.device("host", DeviceOptions.defaults().withSanitize(true));
    }
}
