package dev.kiln.examples;

import dev.kiln.e2e.opencl.Opencl;
import dev.kiln.runtime.Device;

class OpenclExamplesTest extends ExamplesTest {
    @Override
    Device open() {
        return Opencl.open();
    }
}
