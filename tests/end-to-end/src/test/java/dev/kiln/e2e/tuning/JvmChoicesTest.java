package dev.kiln.e2e.tuning;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;

final class JvmChoicesTest extends ChoicesCases {
    @Override
    Device open(DeviceOptions options) {
        return Kiln.device("jvm", options);
    }
}
