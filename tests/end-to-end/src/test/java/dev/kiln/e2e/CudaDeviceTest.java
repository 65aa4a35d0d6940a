package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.conformance.DeviceContractTest;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
final class CudaDeviceTest extends DeviceContractTest {
    @Override
    protected Device openDevice() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
        return Kiln.device("cuda");
    }
}
