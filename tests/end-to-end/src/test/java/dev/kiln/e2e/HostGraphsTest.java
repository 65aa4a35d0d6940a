package dev.kiln.e2e;

import dev.kiln.Kiln;
import dev.kiln.runtime.Device;
import org.junit.jupiter.api.Test;

final class HostGraphsTest extends JavaGraphs {
    @Override
    Device open() {
        return Kiln.device("host");
    }

    @Test
    void aReplayAllocatesNothing() {
        checkThatAReplayAllocatesNothing();
    }
}
