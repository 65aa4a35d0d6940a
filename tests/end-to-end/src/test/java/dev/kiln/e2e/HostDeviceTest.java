package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.runtime.Device;

final class HostDeviceTest extends DeviceContractTest {
    @Override
    protected Device openDevice() {
        return Kiln.device("host");
    }
}
