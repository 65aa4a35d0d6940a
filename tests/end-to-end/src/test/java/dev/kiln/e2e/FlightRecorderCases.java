package dev.kiln.e2e;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Event;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.PinnedMemory;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** JFR's events, on each device that a subclass opens. */
abstract class FlightRecorderCases {
    abstract Device open();

    static void stir(int[] state, int rounds) {
        int value = state[0];
        for (int i = 0; i < rounds; i++) {
            value = (value ^ (value >>> 15)) * 1_664_525;
        }
        state[Gpu.globalIdX()] = value;
    }

    @Test
    void launchesCopiesAndWaitsAreEvents() {
        try (Device device = open();
                Stream stream = device.newStream();
                Buffer state = device.upload(new int[64]).fill(1);
                Buffer other = device.allocate(ElementType.I32, 64)) {
            Launch stir = device.kernel(FlightRecorderCases::stir)
                    .prepare(Grid.blocks(2).withBlock(32), state, 1000);
            Duration[] around = new Duration[1];
            FlightRecords records = FlightRecords.of(() -> {
                Event start = stream.record();
                stir.launch(stream);
                around[0] = stream.record().elapsedSince(start);
                other.fill(0, stream).copyFrom(state, stream).slice(0, 2).copyFrom(new int[2], stream);
                other.toIntArray();
                try (Graph graph = stream.capture(() -> {
                    stir.launch(stream);
                    other.copyFrom(state, stream);
                })) {
                    graph.launch();
                }
                stream.synchronize();
                device.synchronize();
            });
            assertThat(records.lines("Launch", "kernel", "grid", "block", "device", "stream"))
                    .singleElement()
                    .asString()
                    .endsWith("#stir 2,1,1 32,1,1 " + device.info().id() + " " + stream.handle());
            assertThat(records.named("Launch").getFirst().getDuration("deviceTime"))
                    .isPositive()
                    .isLessThanOrEqualTo(around[0]);
            assertThat(records.lines("Copy", "kind", "bytes"))
                    .containsExactly("fill 256", "on device 256", "to device 8", "to host 256");
            assertThat(records.lines("GraphLaunch", "steps", "kernels"))
                    .singleElement()
                    .asString()
                    .matches("2 .*#stir");
            assertThat(records.named("GraphLaunch").getFirst().getDuration("deviceTime"))
                    .isPositive();
            assertThat(records.lines("Wait", "waitedFor"))
                    .containsExactly("event", "event", "copy", "stream", "device");
            assertThat(records.named("Wait").get(2).getStackTrace().getFrames())
                    .anyMatch(frame -> frame.getMethod().getName().equals("toIntArray"));
            assertThat(records.lines("Unfinished", "count")).containsExactly("0");
        }
    }

    static void awaitFlag(int[] flag) {
        while (Gpu.atomicGet(flag, 0) == 0) {}
    }

    /** The kernel ends only when the host says so, after the launches have returned and the recording has been read. */
    @Test
    void recordingWaitsForNothing() {
        try (Device device = open();
                PinnedMemory pinned = device.allocatePinned(4);
                Buffer flag = device.wrap(pinned.segment().fill((byte) 0).address(), ElementType.I32, 1)) {
            Launch held = device.kernel(FlightRecorderCases::awaitFlag).prepare(Grid.blocks(1), flag);
            try {
                FlightRecords records = FlightRecords.of(() -> {
                    held.launch();
                    held.launch();
                });
                assertThat(records.named("Launch")).isEmpty();
                assertThat(records.lines("Unfinished", "count")).containsExactly("2");
            } finally {
                pinned.segment().set(JAVA_INT, 0, 1);
            }
        }
    }
}
