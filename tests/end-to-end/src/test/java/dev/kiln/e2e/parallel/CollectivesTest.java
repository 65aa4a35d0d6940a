package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The collectives on each device. */
class CollectivesTest {
    @Nested
    @On("host")
    class Host extends CollectiveProperties {}

    @Nested
    @On(value = "host", subgroupSize = 64)
    class WideHost extends CollectiveProperties {}

    @Nested
    @On("jvm")
    class Jvm extends CollectiveProperties {}

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends CollectiveProperties {}
}
