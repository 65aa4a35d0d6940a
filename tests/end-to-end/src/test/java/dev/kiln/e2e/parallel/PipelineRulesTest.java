package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The pipelines' rules on each device. */
class PipelineRulesTest {
    @Nested
    @On("host")
    class Host extends PipelineRules {}

    @Nested
    @On(value = "host", style = "SINGLE_PASS")
    class SanitizedSinglePass extends PipelineRules {
        @Override
        Device open(DeviceOptions options) {
            return super.open(options.withSanitize(true));
        }
    }

    @Nested
    @On("jvm")
    class Jvm extends PipelineRules {}

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends PipelineRules {}
}
