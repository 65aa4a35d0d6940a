package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import org.junit.jupiter.api.Nested;

/** The library's kernels give their results under the sanitizer, and no report. */
class SanitizedTest {
    @Nested
    @On(value = "host", sanitize = true)
    class Serial extends BriefPipelineProperties {}

    @Nested
    @On(value = "host", style = "TILES", sanitize = true)
    class Tiles extends BriefPipelineProperties {}

    @Nested
    @On(value = "host", style = "SINGLE_PASS", sanitize = true)
    class SinglePass extends BriefPipelineProperties {}

    @Nested
    @On(value = "host", sanitize = true)
    class Collectives extends CollectiveProperties {}
}
