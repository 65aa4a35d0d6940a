package dev.kiln.examples;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

class JvmWave64ExamplesTest extends ExamplesTest {
    @Override
    Device open() {
        return Kiln.device("jvm", DeviceOptions.defaults().withSubgroupSize(64));
    }
}
