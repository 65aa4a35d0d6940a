package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;

/** The first NVIDIA GPU, for tests that need one. */
final class NvidiaGpu {
    private NvidiaGpu() {}

    static void require() {
        Needs.gpu(Kiln.devices().stream().anyMatch(device -> device.driver().equals("cuda")));
    }

    static Device open() {
        require();
        return Kiln.device("cuda");
    }
}
