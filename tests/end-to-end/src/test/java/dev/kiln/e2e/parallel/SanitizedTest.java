package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;

/** The library's kernels give their results under the sanitizer, and no report. */
class SanitizedTest {
    abstract static class Pipelines extends PipelineProperties {
        @Override
        Device open(DeviceOptions options) {
            return super.open(options.withSanitize(true));
        }

        @Override
        List<Typed<?>> types() {
            return List.of(Typed.INTS);
        }

        @Override
        IntStream smallLengths() {
            return IntStream.of(0, 131);
        }

        @Override
        IntStream largeLengths() {
            return IntStream.of(40_003);
        }
    }

    @Nested
    @On("host")
    class Serial extends Pipelines {}

    @Nested
    @On(value = "host", style = "TILES")
    class Tiles extends Pipelines {}

    @Nested
    @On(value = "host", style = "SINGLE_PASS")
    class SinglePass extends Pipelines {}

    @Nested
    @On("host")
    class Collectives extends CollectiveProperties {
        @Override
        Device open(DeviceOptions options) {
            return super.open(options.withSanitize(true));
        }
    }
}
