package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

final class HostWave64DeviceTest extends DeviceContractTest {
    @Override
    protected Device openDevice() {
        return Kiln.device("host", DeviceOptions.defaults().withSubgroupSize(64));
    }
}
