package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

/** The examples give their results, and no report. */
class SanitizedExamplesTest extends ExamplesTest {
    @Override
    Device open() {
        return Kiln.device("host", DeviceOptions.defaults().withSanitize(true));
    }
}
