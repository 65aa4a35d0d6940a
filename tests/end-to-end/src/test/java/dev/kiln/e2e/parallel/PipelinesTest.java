package dev.kiln.e2e.parallel;

import dev.kiln.e2e.parallel.OnStyledDevice.On;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The pipelines on each device. The CPU's devices also run the kernels that are meant for a GPU. */
class PipelinesTest {
    @Nested
    @On("host")
    class Host extends PipelineProperties {}

    @Nested
    @On(value = "host", style = "TILES")
    class HostTiles extends PipelineProperties {
        @Override
        List<Typed<?>> types() {
            return List.of(Typed.FLOATS);
        }
    }

    @Nested
    @On(value = "host", style = "SINGLE_PASS", subgroupSize = 64)
    class WideHostSinglePass extends PipelineProperties {
        @Override
        List<Typed<?>> types() {
            return List.of(Typed.LONGS);
        }
    }

    @Nested
    @On("jvm")
    class Jvm extends PipelineProperties {
        @Override
        IntStream largeLengths() {
            return IntStream.empty();
        }
    }

    @Nested
    @On(value = "jvm", style = "SINGLE_PASS")
    class JvmSinglePass extends BriefPipelineProperties {
        @Override
        IntStream largeLengths() {
            return IntStream.of(16_387);
        }
    }

    @Nested
    @Tag("gpu")
    @On("cuda")
    class Cuda extends PipelineProperties {}

    @Nested
    @Tag("gpu")
    @On(value = "cuda", style = "TILES")
    class CudaTiles extends PipelineProperties {
        @Override
        List<Typed<?>> types() {
            return List.of(Typed.INTS);
        }
    }
}
