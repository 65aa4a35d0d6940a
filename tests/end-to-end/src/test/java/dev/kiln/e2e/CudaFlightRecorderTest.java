package dev.kiln.e2e;

import dev.kiln.runtime.Device;
import org.junit.jupiter.api.Tag;

@Tag("gpu")
final class CudaFlightRecorderTest extends FlightRecorderCases {
    @Override
    Device open() {
        return NvidiaGpu.open();
    }
}
