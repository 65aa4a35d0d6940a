package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;
import java.util.Map;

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

    /** Returns the environment in which a child JVM uses this one's binding. */
    static Map<String, String> sameBinding() {
        String binding = System.getProperty("kiln.cuda.binding");
        return binding == null ? Map.of() : Map.of("KILN_CUDA_BINDING", binding);
    }
}
