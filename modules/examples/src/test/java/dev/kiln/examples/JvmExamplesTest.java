package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;

class JvmExamplesTest extends ExamplesTest {
    @Override
    Device open() {
        return Kiln.device("jvm");
    }
}
