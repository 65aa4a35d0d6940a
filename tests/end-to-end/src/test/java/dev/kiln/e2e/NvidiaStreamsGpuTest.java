package dev.kiln.e2e;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Event;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams on a real GPU: the driver's default ones, another library's capture, and closed ones. */
@Tag("gpu")
@SuppressWarnings("restricted")
class NvidiaStreamsGpuTest {
    private static final Grid ONE = Grid.blocks(1).withBlock(1);
    private static final int CAPTURE_MODE_GLOBAL = 0;
    private static final int NON_BLOCKING = 1;

    /** Adds one after a million loads, long enough for work that is not ordered after it to overtake. */
    private static final KernelModule SLOW = KernelModule.of("ll", "slow.ll", """
            define void @slow(ptr %cell) "kiln.kernel" {
            entry:
              br label %loop
            loop:
              %i = phi i32 [0, %entry], [%next, %loop]
              %old = load volatile i32, ptr %cell
              %next = add i32 %i, 1
              %more = icmp ult i32 %next, 1000000
              br i1 %more, label %loop, label %end
            end:
              %new = add i32 %old, 1
              store i32 %new, ptr %cell
              ret void
            }
            """);

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void aDefaultStreamIsOrderedFromEveryThread(long handle) throws Throwable {
        try (var device = NvidiaGpu.open();
                var stream = device.wrapStream(handle);
                var cell = device.upload(new int[] {1});
                var copy = device.upload(new int[] {0})) {
            Kernel slow = device.kernel(SLOW);
            slow.launch(stream, ONE, cell);
            onAnotherThread(() -> assertThat(cell.toIntArray()).containsExactly(2));
            onAnotherThread(() -> slow.launch(stream, ONE, cell));
            assertThat(cell.toIntArray()).containsExactly(3);

            slow.launch(ONE, cell);
            cell.orderOn(stream);
            driver("cuMemcpyDtoDAsync_v2", copy.address(), cell.address(), 4L, stream.handle());
            cell.orderOn(stream);
            copy.orderOn(stream);
            onAnotherThread(() -> assertThat(copy.toIntArray()).containsExactly(4));
        }
    }

    /** One step for each capture, so that a failure names the call that spoils it. */
    @ParameterizedTest
    @ValueSource(strings = {"allocate", "free", "pinned", "copy", "events", "stream", "load", "close"})
    void anotherLibrarysCaptureSurvives(String step) throws Throwable {
        try (var device = NvidiaGpu.open();
                var arena = Arena.ofConfined();
                var cell = device.upload(new int[] {1})) {
            MemorySegment slot = arena.allocate(JAVA_LONG);
            driver("cuStreamCreate", slot.address(), NON_BLOCKING);
            long theirs = slot.get(JAVA_LONG, 0);
            try (var wrapped = device.wrapStream(theirs)) {
                Buffer usedBefore = device.allocate(ElementType.I32, 1).copyFrom(new int[] {1}, wrapped);
                driver("cuStreamBeginCapture_v2", theirs, CAPTURE_MODE_GLOBAL);
                try {
                    driver("cuMemsetD32Async", cell.address(), 7, 1L, theirs);
                    take(step, device, usedBefore);
                    onAnotherThread(() -> take(step, device, usedBefore));
                } finally {
                    driver("cuStreamEndCapture", theirs, slot.address());
                }
            }
            assertThat(slot.get(JAVA_LONG, 0)).as("the graph").isNotZero();
            driver("cuGraphDestroy", slot.get(JAVA_LONG, 0));
            driver("cuStreamDestroy_v2", theirs);

            MemorySegment mode = arena.allocateFrom(JAVA_INT, CAPTURE_MODE_GLOBAL);
            driver("cuThreadExchangeStreamCaptureMode", mode.address());
            assertThat(mode.get(JAVA_INT, 0)).isEqualTo(CAPTURE_MODE_GLOBAL);
        }
    }

    private static void take(String step, Device device, Buffer usedBefore) {
        switch (step) {
            case "allocate" -> device.allocate(ElementType.I8, 8 << 20).close();
            case "free" -> {
                device.allocate(ElementType.I8, 8 << 20).close();
                device.trim();
            }
            case "pinned" -> device.allocatePinned(1 << 20).close();
            case "copy" -> {
                try (Buffer buffer = device.upload(new int[] {5})) {
                    assertThat(buffer.toIntArray()).containsExactly(5);
                }
            }
            case "events" -> {
                try (Event event = device.stream().record()) {
                    event.synchronize();
                    assertThat(event.isDone()).isTrue();
                }
            }
            case "stream" -> device.newStream().close();
            case "load" -> device.load(SLOW).close();
            case "close" -> usedBefore.close();
            default -> throw new IllegalArgumentException(step);
        }
    }

    @Test
    void eventsOfAClosedStreamKeepTheirTimes() {
        try (var device = NvidiaGpu.open();
                var cell = device.upload(new int[1])) {
            Kernel slow = device.kernel(SLOW);
            Event start;
            Event end;
            try (Stream stream = device.newStream()) {
                start = stream.record();
                slow.launch(stream, ONE, cell);
                end = stream.record();
            }
            assertThat(end.isDone()).isTrue();
            assertThat(end.elapsedSince(start)).isPositive();
        }
    }

    @Test
    void closedStreamsKeepNoMemory() {
        NvidiaGpu.require();
        ClosedStreams.keepNoMemory("cuda", NvidiaGpu.sameBinding());
    }

    @Test
    void theDriverAssemblesWhatTheToolkitCannot(@TempDir Path folder) throws IOException {
        NvidiaGpu.require();
        UnfitToolkit.givesWayToTheDriver(folder, NvidiaGpu.sameBinding());
    }

    /** Kiln leaves device 0's context current on a thread that had none. */
    private static void driver(String function, Object... arguments) throws Throwable {
        NvidiaNeighboursGpuTest.call(SymbolLookup.libraryLookup("libcuda.so.1", Arena.global()), function, arguments);
    }

    private static void onAnotherThread(Runnable work) {
        CompletableFuture.runAsync(work, Thread.ofPlatform()::start).join();
    }
}
