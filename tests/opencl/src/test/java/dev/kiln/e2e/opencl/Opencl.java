package dev.kiln.e2e.opencl;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.testing.Needs;

/** The device of these tests. */
public final class Opencl {
    private Opencl() {}

    public static void require() {
        Needs.folder("KILN_TEST_OPENCL", "an installation of Intel's OpenCL runtime");
    }

    public static Device open() {
        require();
        return Kiln.device("opencl");
    }
}
