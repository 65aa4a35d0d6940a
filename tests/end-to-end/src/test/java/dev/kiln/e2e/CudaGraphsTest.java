package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Graph;
import dev.kiln.target.ElementType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("gpu")
final class CudaGraphsTest extends JavaGraphs {
    @Override
    Device open() {

        return NvidiaGpu.open();
    }

    @Test
    void fillsAndCopiesReachBeyondFourGibibytes() {
        long length = (4L << 30) + 3;
        try (Device device = open();
                Buffer from = device.allocate(ElementType.I8, length).fill(0);
                Buffer to = device.allocate(ElementType.I8, length).fill(0);
                Graph graph = device.stream().capture(() -> to.copyFrom(from.fill(7)))) {
            graph.launch();
            assertThat(to.slice(length - 8, 8).toByteArray()).containsOnly(7);
        }
    }

    @Test
    void aReplayAllocatesNothing() {
        checkThatAReplayAllocatesNothing();
    }
}
