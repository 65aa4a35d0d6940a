package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Event;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongBiFunction;

/** The part of {@link DriverScenario} about other libraries' streams and captures, and about closed streams. */
record NeighbourScenario(Devices devices, String driver, GpuBinary binary, ToLongBiFunction<String, Long> hook) {
    void run() {
        for (int index = 0; index < 2; index++) {
            try (Device device = devices.open(driver + ":" + index)) {
                for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
                    defaultStreams(device, threads);
                    capture(device, threads);
                }
                eventsOutliveTheirStream(device);
            }
        }
    }

    private void defaultStreams(Device device, Thread.Builder threads) {
        for (long handle = 0; handle <= 2; handle++) {
            try (Stream stream = device.wrapStream(handle);
                    Buffer out = device.allocate(ElementType.I64, 9)) {
                assertThat(stream.handle()).isEqualTo(handle);
                on(threads, () -> echo(device, stream, out.copyFrom(new long[9], stream)));
                assertThat(out.toLongArray()).endsWith(1, 2, 3, 4, 5);
            }
        }
    }

    private void capture(Device device, Thread.Builder threads) {
        try (Stream theirs = device.newStream()) {
            Buffer usedBefore = device.allocate(ElementType.I32, 1).copyFrom(new int[] {1}, theirs);
            var _ = hook.applyAsLong("double_capture", theirs.handle());
            on(threads, () -> {
                usedBefore.close();
                try (Stream stream = device.newStream();
                        Buffer out = device.upload(new long[9]);
                        Event event = stream.record()) {
                    echo(device, stream, out);
                    assertThat(event.isDone()).isFalse();
                    event.synchronize();
                    assertThat(out.toLongArray()).endsWith(1, 2, 3, 4, 5);
                }
                device.allocatePinned(64).close();
                device.load(binary).close();
                device.trim();
                assertThat(hook.applyAsLong("double_capture_mode", 0L)).isZero();
            });
            assertThat(hook.applyAsLong("double_capture", 0L))
                    .as("calls that spoiled the capture")
                    .isZero();
        }
        device.trim();
        assertThat(device.usedMemory()).isZero();
    }

    private void eventsOutliveTheirStream(Device device) {
        try (Buffer cell = device.allocate(ElementType.I32, 1)) {
            try (Stream stream = device.newStream()) {
                cell.copyFrom(new int[] {1}, stream);
            }
            assertThat(cell.toIntArray()).containsExactly(1);
        }
        Event start;
        Event end;
        try (Stream stream = device.newStream()) {
            start = stream.record();
            end = stream.record();
        }
        assertThat(end.isDone()).isTrue();
        device.stream().waitFor(end);
        assertThat(end.elapsedSince(start)).isEqualTo(Duration.ofNanos(1_500_000));
    }

    private void echo(Device device, Stream stream, Buffer out) {
        device.kernel(binary).launch(stream, Grid.blocks(1), out, (byte) 1, 2L, (short) 3, 4.0, (byte) 5);
    }

    private static void on(Thread.Builder threads, Runnable work) {
        CompletableFuture.runAsync(work, threads::start).join();
    }
}
