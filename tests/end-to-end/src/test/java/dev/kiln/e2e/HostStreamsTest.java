package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostStreamsTest {
    @Test
    void closedStreamsKeepNoMemory() {
        ClosedStreams.keepNoMemory("host", Map.of());
    }

    @Test
    void idleStreamsKeepNoThread() {
        try (var device = Kiln.device("host");
                var cell = device.upload(new int[1])) {
            var increment = device.kernel(ClosedStreams::increment).prepare(Grid.blocks(1), cell);
            long started = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
            List<Stream> open = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                open.add(device.newStream());
                increment.launch(open.getLast());
                open.getLast().synchronize();
            }
            assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - started)
                    .isLessThan(100);
            assertThat(cell.toIntArray()).containsExactly(1000);
            open.forEach(Stream::close);
        }
    }
}
