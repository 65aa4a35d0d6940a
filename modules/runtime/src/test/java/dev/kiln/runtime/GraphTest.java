package dev.kiln.runtime;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Capture and ownership, on a driver that has no graphs. The conformance kit has what replays compute. */
final class GraphTest extends OnFakeDevice {
    @Test
    void otherThreadsWorkRunsAndIsNotCaptured() {
        Buffer mine = cell(0);
        Buffer theirs = cell(0);
        Graph graph = device.stream().capture(() -> {
            mine.fill(1);
            assertThat(CompletableFuture.supplyAsync(() -> theirs.fill(2).toIntArray())
                            .join())
                    .containsExactly(2);
        });
        theirs.fill(3);
        graph.launch();
        assertThat(mine.toIntArray()).containsExactly(1);
        assertThat(theirs.toIntArray()).containsExactly(3);
    }

    @Test
    void refusesWhatAGraphCannotHoldAndGoesOn() {
        Stream stream = device.newStream();
        Buffer cell = cell(0);
        Event event = stream.record();
        Map<String, Runnable> refused = Map.of(
                "a blocking read", () -> cell.copyTo(MemorySegment.ofArray(new int[1]), stream),
                "a blocking upload", () -> cell(1),
                "a wait for a stream", stream::synchronize,
                "a wait for a device", device::synchronize,
                "an event", stream::record,
                "a wait for an event", () -> stream.waitFor(event),
                "another library's work", () -> cell.orderOn(stream),
                "a fill of i32[1], which goes to the default stream", () -> cell.fill(9),
                "a launch of add, which goes to another stream",
                        () -> add().launch(device.newStream(), ONE, cell, cell));
        Graph graph = stream.capture(() -> {
            refused.forEach((what, work) -> assertThatIllegalStateException()
                    .isThrownBy(work::run)
                    .withMessageStartingWith("cannot capture " + what));
            cell.fill(4, stream);
        });
        assertThat(cell.toIntArray()).containsExactly(0);
        graph.launch();
        assertThat(cell.toIntArray()).containsExactly(4);
    }

    /** Adds 3 to a cell by way of a buffer that it closes at once. */
    private void addThroughScratch(Buffer cell) {
        try (Buffer scratch = device.allocate(I32, 2)) {
            add().launch(ONE, scratch.slice(1, 1).copyFrom(new int[] {3}, device.stream()), cell);
        }
    }

    @Test
    void aBodyThatThrowsChangesNothingAndKeepsNothing() {
        Buffer cell = cell(0);
        Graph graph = device.stream().capture(() -> cell.fill(1));
        long used = device.usedMemory();
        assertThatThrownBy(() -> graph.update(() -> {
                    addThroughScratch(cell);
                    throw new ArithmeticException("mine");
                }))
                .hasMessage("mine");
        assertThat(device.usedMemory()).isEqualTo(used);
        graph.launch();
        assertThat(cell.toIntArray()).containsExactly(1);
    }

    @Test
    void ownsWhatWasMadeAndClosedInTheCaptureAndNothingElse() {
        Buffer cell = cell(0);
        Buffer[] made = new Buffer[2];
        long used = device.usedMemory();
        Graph graph = device.stream().capture(() -> {
            addThroughScratch(cell);
            try (Buffer scratch = device.allocate(I32, 1)) {
                made[0] = scratch.slice(0, 1);
            }
            made[1] = device.allocate(I32, 1);
            try (Buffer view = made[1].slice(0, 1)) {
                view.copyFrom(cell);
            }
        });
        assertThatThrownBy(() -> made[0].fill(0)).hasMessage("the buffer is closed");
        graph.launch();
        graph.launch(device.newStream());
        graph.close();
        assertThat(device.usedMemory()).isEqualTo(used + 3 * 256);
        assertThat(made[1].toIntArray()).containsExactly(6);
        device.trim();
        assertThat(device.usedMemory()).isEqualTo(used + 256);
        assertThatThrownBy(graph::launch).hasMessage("the graph is closed");
    }

    @Test
    void aClosedBufferQueuesNothingUntilItIsReplaced() {
        Buffer sum = cell(0);
        Buffer one = cell(1);
        Buffer closed = cell(2);
        Graph graph = device.stream().capture(() -> {
            add().launch(ONE, one, sum);
            add().launch(ONE, closed, sum);
            closed.close();
        });
        assertThatIllegalStateException()
                .isThrownBy(graph::launch)
                .withMessageContainingAll("a launch of add", "i32[1]", "the buffer is closed");
        graph.launches().getLast().set(0, cell(10));
        graph.launch();
        assertThat(sum.toIntArray()).containsExactly(11);
    }

    @Test
    void replaysOnUnorderedStreamsTakeTurnsWithTheScratch() {
        Stream first = device.newStream().setOrdered(false);
        Stream second = device.newStream().setOrdered(false);
        Buffer cell = cell(0);
        Graph graph = device.stream().capture(() -> addThroughScratch(cell));
        graph.launch(first);
        graph.launch(second);
        second.synchronize();
        assertThat(context.pending(first.handle())).isZero();
    }

    @Test
    void graphsNestAndTheOuterKeepsWhatTheInnerOwned() {
        Buffer cell = cell(0);
        long used = device.usedMemory();
        Stream stream = device.stream();
        Graph inner = stream.capture(() -> addThroughScratch(cell));
        Graph outer = stream.capture(() -> {
            inner.launch();
            try (Graph temporary = stream.capture(() -> addThroughScratch(cell))) {
                temporary.launch();
                temporary.launch();
            }
        });
        outer.launch();
        assertThat(cell.toIntArray()).containsExactly(9);
        inner.update(() -> cell.fill(0)).close();
        outer.update(() -> {
            outer.launch();
            outer.launch();
        });
        device.trim();
        outer.launch();
        outer.close();
        device.trim();
        assertThat(cell.toIntArray()).containsExactly(27);
        device.trim();
        assertThat(device.usedMemory()).isEqualTo(used);
    }

    @Test
    void keepsItsKernelsLoadedAndMayMakeTensorMaps() {
        reopen(DeviceOptions.defaults().withKernelCacheSize(1));
        Buffer cell = cell(0);
        Graph graph = device.stream().capture(() -> {
            try (TensorMap map = TensorMap.of(cell, 1)) {
                device.kernel(FakeDriver.source("throughMaps", "ptr, ptr")).launch(ONE, map, map);
            }
        });
        System.gc();
        kernel("i32");
        kernel("i64");
        graph.launch();
        assertThat(cell.toIntArray()).containsExactly(2);
    }

    @Test
    void throwsTheFailuresOfAllItsKernels() {
        Buffer out = cell(0);
        Graph graph = device.stream().capture(() -> {
            for (int i = 0; i < 300; i++) {
                device.kernel(FakeDriver.source("fail" + i, "i32, ptr, fault"))
                        .launch(ONE, i == 5 || i == 6 || i == 290 ? 2 : 0, out);
            }
        });
        graph.launch();
        assertThatThrownBy(device::synchronize)
                .hasMessageEndingWith("in fail5")
                .satisfies(first -> assertThat(first.getSuppressed()).hasSize(2));
    }

    @Test
    void theDeviceMayCloseDuringACapture() {
        assertThatIllegalStateException()
                .isThrownBy(() -> device.stream().capture(() -> {
                    addThroughScratch(device.allocate(I32, 1));
                    device.close();
                }));
    }
}
