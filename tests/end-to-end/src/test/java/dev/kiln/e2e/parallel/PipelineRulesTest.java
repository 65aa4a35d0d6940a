package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The pipelines' rules on each device. */
class PipelineRulesTest {
    @Nested
    @On("host")
    class Host extends PipelineRules {}

    @Nested
    @On(value = "host", style = "SINGLE_PASS", sanitize = true)
    class SanitizedSinglePass extends PipelineRules {}

    @Nested
    @On("jvm")
    class Jvm extends PipelineRules {}

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends PipelineRules {}
}
