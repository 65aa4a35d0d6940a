package dev.kiln.e2e.sanitizer;

import dev.kiln.Kiln;
import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

/** The kit's kernels give their results, and no report. */
final class SanitizedHostDeviceTest extends DeviceContractTest {
    @Override
    protected Device openDevice() {
        return Kiln.device("host", DeviceOptions.defaults().withSanitize(true));
    }
}
