package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;

final class JvmGraphsTest extends JavaGraphs {
    @Override
    Device open() {
        return Kiln.device("jvm");
    }
}
