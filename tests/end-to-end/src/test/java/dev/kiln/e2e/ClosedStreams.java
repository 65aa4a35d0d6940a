package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Kiln;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks, in a child JVM whose heap is resident and never fills, that closing a stream gives its memory back. */
final class ClosedStreams {
    private static final int STREAMS = 30_000;
    private static final int WARM_UP = 2000;

    private ClosedStreams() {}

    static void keepNoMemory(String device, Map<String, String> environment) {
        List<String> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-Xms600m", "-Xmx600m", "-Xmn500m", "-XX:+AlwaysPreTouch"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ClosedStreams.class.getName(), device));

        assertThat(Long.parseLong(Run.of(environment, command).output().strip()))
                .as("KiB that resident memory grew by")
                .isLessThan(STREAMS);
    }

    static void increment(int[] values) {
        values[0]++;
    }

    public static void main(String[] arguments) throws IOException {
        try (var device = Kiln.device(arguments[0]);
                var cell = device.upload(new int[1])) {
            Kernel kernel = device.kernel(ClosedStreams::increment);
            long resident = 0;
            long collections = 0;
            for (int i = -WARM_UP; i < STREAMS; i++) {
                if (i == 0) {
                    System.gc();
                    resident = residentKib();
                    collections = collections();
                }
                try (var stream = device.newStream()) {
                    kernel.launch(stream, Grid.blocks(1), cell.copyFrom(new int[] {i}, stream));
                }
            }
            assertThat(collections()).isEqualTo(collections);
            System.out.println(residentKib() - resident);
        }
    }

    private static long residentKib() throws IOException {
        return Long.parseLong(
                Files.readString(Path.of("/proc/self/status")).replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
