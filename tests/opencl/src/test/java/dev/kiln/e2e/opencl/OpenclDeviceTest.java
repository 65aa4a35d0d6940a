package dev.kiln.e2e.opencl;

import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.runtime.Device;

final class OpenclDeviceTest extends DeviceContractTest {
    @Override
    protected Device openDevice() {
        return Opencl.open();
    }
}
