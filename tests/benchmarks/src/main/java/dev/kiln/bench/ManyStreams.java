package dev.kiln.bench;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.testing.Run;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a stream for each task costs on the default device: memory if they are closed, and time if they are not. */
final class ManyStreams {
    private static final Grid ONE = Grid.blocks(1).withBlock(1);
    private static final int CLOSED = 60_000;
    private static final int SHARING = 4000;

    private ManyStreams() {}

    /** The child's heap is resident from the start and never fills, so any growth is native and nothing is collected. */
    static void run() {
        List<Object> command = new ArrayList<>(Bench.java(ManyStreams.class));
        command.addAll(1, List.of("-XX:+UseSerialGC", "-Xms1500m", "-Xmx1500m", "-Xmn1g", "-XX:+AlwaysPreTouch"));
        System.out.print(Run.of(Map.of(), command).output());
    }

    static void add(int[] from, int[] to) {
        to[0] += from[0];
    }

    public static void main(String[] arguments) {
        try (var device = Kiln.defaultDevice();
                var one = device.upload(new int[] {1});
                var sum = device.upload(new int[] {0})) {
            Kernel add = device.kernel(ManyStreams::add);
            memory(device, add, one, sum);
            Samples open = new Samples();
            Samples closed = new Samples();
            for (int round = -2; round < 7; round++) {
                share(device, add, one, sum, false, round < 0 ? new Samples() : open);
                share(device, add, one, sum, true, round < 0 ? new Samples() : closed);
            }
            open.report(SHARING + " launches, each on an unclosed stream", "closed", closed);
        }
    }

    private static void memory(Device device, Kernel add, Buffer one, Buffer sum) {
        int[] value = {1};
        long collections = collections();
        for (int i = 0; i <= CLOSED; i++) {
            try (Stream stream = device.newStream()) {
                one.copyFrom(value, stream);
                add.launch(stream, ONE, one, sum);
            }
            if (i % 10_000 == 0) {
                long heap =
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                System.out.printf(
                        Locale.ROOT,
                        "%d closed streams on %s: RSS %d MiB, heap and garbage %d MiB, device free %d MiB, %d collections%n",
                        i,
                        device.info().id(),
                        Scaling.status("VmRSS"),
                        heap >> 20,
                        device.freeMemory() >> 20,
                        collections() - collections);
            }
        }
    }

    /** Times the launches and one wait. Both ways pay for closing the streams. */
    private static void share(Device device, Kernel add, Buffer one, Buffer sum, boolean close, Samples times) {
        List<Stream> streams = new ArrayList<>();
        long start = System.nanoTime();
        for (int i = 0; i < SHARING; i++) {
            streams.add(device.newStream());
            add.launch(streams.getLast(), ONE, one, sum);
            if (close) {
                streams.getLast().close();
            }
        }
        device.synchronize();
        streams.forEach(Stream::close);
        times.add((System.nanoTime() - start) / 1e9);
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
