package dev.kiln.conformance;

import static dev.kiln.target.ElementType.I16;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.ElementType.I8;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.DeviceModule;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.PinnedMemory;
import dev.kiln.runtime.Stream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Graphs, whether the driver has its own or the runtime replays a list. */
abstract class GraphCases extends DeviceCases {
    private static final Grid TWO = Grid.cover(2);

    GraphCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void capturingRunsNothingAndEachReplayRunsAllInOrder() {
        Buffer step = ints(1, 2);
        Buffer sum = ints(0, 0);
        Buffer total = ints(0, 0);
        try (Stream stream = device().newStream();
                Graph graph = stream.capture(() -> {
                    kernel("add").launch(stream, TWO, step, sum, 2);
                    kernel("nothing").launch(stream, ONE);
                    kernel("add").launch(stream, TWO, sum, total, 2);
                })) {
            assertThat(total.toIntArray()).containsExactly(0, 0);
            for (int i = 0; i < 3; i++) {
                graph.launch();
            }
            assertThat(total.toIntArray()).containsExactly(6, 12);
        }
    }

    @Test
    void replaysFillsAndCopiesOfEveryKind() {
        Stream stream = device().stream();
        Buffer bytes = zeros(I8, 5);
        Buffer shorts = zeros(I16, 3);
        Buffer longs = zeros(I64, 5);
        Buffer first = zeros(I32, 4);
        Buffer second = zeros(I32, 4);
        int[] values = {7, 8};
        try (PinnedMemory in = device().allocatePinned(4);
                PinnedMemory out = device().allocatePinned(16);
                Graph graph = stream.capture(() -> {
                    bytes.slice(1, 3).fill(-2);
                    shorts.slice(1, 2).fill(-300);
                    longs.fill(0x1_0000_0002L);
                    first.fill(-9).slice(0, 2).copyFrom(values, stream);
                    first.slice(2, 1).copyFrom(in.segment(), stream);
                    first.slice(0, 0).fill(1);
                    second.copyFrom(first).copyTo(out.segment(), stream);
                })) {
            values[0] = 0;
            for (int round = 1; round <= 2; round++) {
                in.segment().set(JAVA_INT, 0, round);
                graph.launch();
                stream.synchronize();
                assertThat(out.segment().toArray(JAVA_INT)).containsExactly(7, 8, round, -9);
            }
            assertThat(bytes.toByteArray()).containsExactly(0, -2, -2, -2, 0);
            assertThat(shorts.toShortArray()).containsExactly(new short[] {0, -300, -300});
            assertThat(longs.toLongArray()).containsOnly(0x1_0000_0002L);
        }
    }

    @Test
    void aChangeReachesLaterReplaysAndNotQueuedOnes() {
        Buffer sum = ints(0, 0);
        Buffer other = ints(0, 0);
        Buffer tens = ints(10, 20);
        Launch original = kernel("add").prepare(TWO, ints(1, 2), sum, 2);
        Launch slow = kernel("slow").prepare(ONE, ints(5), zeros(I32, 2), ROUNDS);
        try (Graph graph = device().stream().capture(original::launch)) {
            Launch add = graph.launches().getFirst();
            original.setInt(2, 0);
            slow.launch();
            graph.launch();
            add.setInt(2, 1);
            graph.launch();
            add.set(0, tens).setInt(2, 2).setGrid(Grid.cover(0));
            graph.launch();
            add.setGrid(TWO);
            graph.launch();
            add.set(1, other).setGrid(ONE);
            graph.launch();
            assertThat(sum.toIntArray()).containsExactly(12, 22);
            assertThat(other.toIntArray()).containsExactly(10, 0);
        }
    }

    @Test
    void anUpdateReplacesTheSteps() {
        Buffer a = ints(1, 1);
        Buffer b = ints(1, 2);
        Kernel add = kernel("add");
        try (Graph graph = device().stream().capture(() -> add.launch(TWO, a, b, 2))) {
            graph.launch();
            graph.update(() -> add.launch(TWO, b, a, 2)).launch();
            assertThat(a.toIntArray()).containsExactly(3, 4);
            graph.update(() -> b.copyFrom(a)).launch();
            graph.update(() -> a.fill(1)).launch();
            graph.update(() -> a.fill(2)).launch();
            graph.update(() -> {}).launch();
            assertThat(a.toIntArray()).containsExactly(2, 2);
            assertThat(b.toIntArray()).containsExactly(3, 4);
        }
    }

    @Test
    void aReplayIsOrderedWithOtherStreams() {
        Buffer input = ints(5);
        Buffer middle = zeros(I32, 2);
        Buffer last = zeros(I32, 2);
        Kernel add = kernel("add");
        Launch slow = kernel("slow").prepare(ONE, input, middle, ROUNDS);
        try (Stream first = device().newStream();
                Stream second = device().newStream();
                Graph writes = first.capture(() -> slow.launch(first));
                Graph reads = first.capture(() -> add.launch(first, TWO, middle, last, 2))) {
            writes.launch();
            reads.launch(second);
            input.fill(6);
            writes.launch(device().stream());
            reads.launch();
            assertThat(last.toIntArray()).containsExactly(11, 2 * stirred());
        }
    }

    @Test
    void aFailedCheckIsThrownOnceByTheStreamThatRanIt() {
        Buffer out = zeros(I32, 4);
        Kernel checked = checked();
        try (Stream other = device().newStream();
                Graph graph = device().stream().capture(() -> checked.launch(ONE, out, 9L))) {
            for (Stream stream : List.of(device().stream(), other, device().stream())) {
                graph.launch(stream);
                assertThatThrownBy(stream::synchronize)
                        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                        .hasMessageContainingAll("Index 9 out of bounds for length 4", "Checked.java:17");
            }
            graph.launches().getFirst().setLong(1, 2);
            graph.launch();
            assertThat(out.toIntArray()).containsExactly(0, 0, 1, 0);
        }
    }

    @Test
    void scratchMemoryOutlivesAGraphThatIsClosedWhileItRuns() {
        Buffer input = ints(5);
        Buffer out = zeros(I32, 2);
        long before = device().usedMemory();
        try (Stream stream = device().newStream()) {
            Graph graph = stream.capture(() -> {
                try (Buffer scratch = device().allocate(I32, 2)) {
                    kernel("slow").launch(stream, ONE, input, scratch, ROUNDS);
                    out.copyFrom(scratch, stream);
                }
            });
            graph.launch();
            graph.close();
            try (Buffer fresh = device().upload(new int[] {1, 2})) {
                assertThat(out.toIntArray()).containsExactly(5, stirred());
                assertThat(fresh.toIntArray()).containsExactly(1, 2);
            }
        }
        device().trim();
        assertThat(device().usedMemory()).isEqualTo(before);
    }

    @Test
    void aClosedBufferOrModuleIsAnException() {
        Buffer out = ints(0);
        DeviceModule module = device().load(binary("basics.ll"));
        Stream stream = device().stream();
        try (Graph fills = stream.capture(() -> out.fill(1));
                Graph runs = stream.capture(() -> module.kernel("nothing").launch(ONE))) {
            fills.launch();
            runs.launch();
            out.close();
            module.close();
            assertThatIllegalStateException().isThrownBy(fills::launch).withMessageContaining("buffer is closed");
            assertThatIllegalStateException().isThrownBy(runs::launch).withMessageContaining("module is closed");
            stream.synchronize();
        }
    }

    @Test
    void aBlockingReadIsRefusedAndTheStreamGoesOn() {
        Buffer cell = ints(1);
        assertThatIllegalStateException()
                .isThrownBy(() -> device().stream().capture(() -> cell.fill(2).toIntArray()))
                .withMessageContaining("cannot capture a blocking read");
        assertThat(cell.toIntArray()).containsExactly(1);
        assertThat(cell.fill(3).toIntArray()).containsExactly(3);
    }
}
