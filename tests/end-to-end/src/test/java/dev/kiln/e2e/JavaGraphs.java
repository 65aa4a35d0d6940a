package dev.kiln.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Launch;
import dev.kiln.target.ElementType;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Graphs of Java kernels, on each device that a subclass opens. */
abstract class JavaGraphs {
    abstract Device open();

    static void scale(float[] values, float by) {
        float[] staged = Gpu.sharedFloats(values.length);
        staged[Gpu.threadIdX()] = values[Gpu.threadIdX()];
        Gpu.barrier();
        values[Gpu.threadIdX()] = by * staged[values.length - 1 - Gpu.threadIdX()];
    }

    static void apply(int[] values, IntUnaryOperator function) {
        values[0] = function.applyAsInt(values[0]);
    }

    @Test
    void sharedArraysFollowAChangedBuffer() {
        try (Device device = open();
                Buffer two = device.upload(new float[] {1, 2});
                Buffer three = device.upload(new float[] {1, 2, 3});
                Graph graph = device.stream()
                        .capture(() -> device.kernel(JavaGraphs::scale)
                                .launch(Grid.blocks(1).withBlock(2), two, 2f))) {
            graph.launch();
            graph.launches().getFirst().set(0, three).setGrid(Grid.blocks(1).withBlock(3));
            // A thread on which no device was ever current.
            CompletableFuture.runAsync(graph::launch, Thread.ofPlatform()::start)
                    .join();
            CompletableFuture.runAsync(graph::launch, Thread.ofVirtual()::start).join();
            assertThat(two.toFloatArray()).containsExactly(4, 2);
            assertThat(three.toFloatArray()).containsExactly(4, 8, 12);
        }
    }

    @Test
    void aLambdaMayChangeItsValuesAndItsCode() {
        try (Device device = open();
                Buffer cell = device.upload(new int[] {1});
                Graph graph = device.stream()
                        .capture(() -> device.kernel(JavaGraphs::apply).launch(Grid.blocks(1), cell, plus(2)))) {
            Launch launch = graph.launches().getFirst();
            graph.launch();
            launch.set(1, plus(10));
            graph.launch();
            launch.set(1, (IntUnaryOperator) value -> 100 / (value - 13));
            assertThat(cell.toIntArray()).containsExactly(13);
            graph.launch();
            assertThatThrownBy(cell::toIntArray).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void scratchBuffersFillsAndCopiesAreReplayed() {
        try (Device device = open();
                Device host = Kiln.device("host");
                Buffer cell = device.upload(new int[] {1});
                Buffer result = host.allocate(ElementType.I32, 1);
                Graph graph = device.stream().capture(() -> {
                    try (Buffer scratch = device.allocate(ElementType.I32, 1).fill(0)) {
                        device.kernel(JavaGraphs::apply).launch(Grid.blocks(1), scratch.copyFrom(cell), plus(2));
                        cell.copyFrom(scratch);
                    }
                })) {
            graph.launch();
            graph.launch();
            assertThat(cell.copyFrom(result.copyFrom(cell)).toIntArray()).containsExactly(5);
            assertThat(result.toIntArray()).containsExactly(5);
        }
    }

    private static IntUnaryOperator plus(int step) {
        return value -> value + step;
    }

    /** For a device whose launches allocate nothing. */
    final void checkThatAReplayAllocatesNothing() {
        try (Device device = open();
                Buffer values = device.upload(new float[] {1, 2});
                Buffer other = device.upload(new float[] {1, 2})) {
            Launch scale =
                    device.kernel(JavaGraphs::scale).prepare(Grid.blocks(1).withBlock(2), values, 1f);
            try (Graph graph = device.stream().capture(() -> {
                for (int i = 0; i < 4; i++) {
                    scale.launch();
                }
            })) {
                assertReplaysAllocateNothing(
                        graph,
                        launch -> launch.set(0, other).setFloat(1, -1),
                        launch -> launch.set(0, values).setFloat(1, 1));
            }
        }
    }

    /** Replays a graph as it is, and after each of two changes to its first launch. */
    static void assertReplaysAllocateNothing(Graph graph, Consumer<Launch> change, Consumer<Launch> changeBack) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 8; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 50; i++) {
                change.accept(graph.launches().getFirst());
                graph.launch();
                changeBack.accept(graph.launches().getFirst());
                graph.launch();
                graph.launch();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            graph.device().synchronize();
        }
        assertThat(least).as("bytes allocated").isZero();
    }
}
