package dev.kiln.e2e;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.PinnedMemory;
import dev.kiln.runtime.Stream;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;

/** The part of {@link DriverScenario} about graphs, and copies between the two devices. */
record GraphScenario(Devices devices, String driver, GpuBinary binary, ToLongBiFunction<String, Long> hook) {
    private static final Grid ONE = Grid.blocks(1);
    private static final Grid TWO = Grid.blocks(2);

    void run() {
        var _ = ask("double_make_current", 0);
        try (Device first = devices.open(driver + ":0");
                Device second = devices.open(driver + ":1");
                Buffer here = first.upload(new int[] {1, 2, 3});
                Buffer there = second.allocate(ElementType.I32, 3)) {
            assertThat(there.copyFrom(here).toIntArray()).containsExactly(1, 2, 3);
            for (Device device : List.of(first, second)) {
                everyKindOfStep(device);
                assertCalls(1, 1, 2);
                faultRecordsMoveOnlyWhenTheyMust(device);
                aNewAllocationAtAnOldAddressGetsANewGraph(device);
            }
            ask("double_refuse_graphs", 1);
            everyKindOfStep(first);
            assertCalls(0, 0, 0);
            ask("double_refuse_graphs", 0);
            Kernel check = check(first, "check");
            try (Graph graph = first.stream().capture(() -> check.launch(ONE, 0))) {
                JavaGraphs.assertReplaysAllocateNothing(
                        graph, launch -> launch.setGrid(TWO), launch -> launch.setGrid(ONE));
            }
        }
    }

    private void everyKindOfStep(Device device) {
        Grid grid = Grid.blocks(2, 3, 4).withBlock(5, 6, 7).withSharedBytes(50_000);
        try (Stream stream = device.newStream();
                Buffer out = device.allocate(ElementType.I64, 12);
                PinnedMemory pinned = device.allocatePinned(96);
                Graph graph = stream.capture(() -> {
                    device.kernel(binary).launch(stream, grid, out, (byte) -1, 1L << 40, (short) 3, 4.0, (byte) 5);
                    out.slice(9, 1).copyFrom(new long[] {77}, stream);
                    out.slice(10, 1).as(ElementType.I16).fill(-2, stream);
                    out.slice(11, 1).copyFrom(out.slice(9, 1), stream);
                    out.copyTo(pinned.segment(), stream);
                })) {
            graph.launch();
            graph.launches().getFirst().setLong(2, 8);
            graph.launch();
            stream.synchronize();
            assertThat(pinned.segment().toArray(JAVA_INT)).startsWith(2, 3, 4, 5, 6, 7, 50_000);
            assertThat(pinned.segment().toArray(JAVA_LONG)).endsWith(-1, 8, 3, 4, 5, 77, 0xfffe_fffe_fffe_fffeL, 77);
        }
    }

    private void faultRecordsMoveOnlyWhenTheyMust(Device device) {
        Kernel first = check(device, "first");
        Kernel second = check(device, "second");
        Kernel single = check(device, "single");
        try (Stream stream = device.newStream();
                Graph graph = stream.capture(() -> {
                    first.launch(stream, ONE, 0);
                    second.launch(stream, ONE, 0);
                })) {
            graph.launch();
            stream.synchronize();
            for (int i = 0; i < 3; i++) {
                single.launch(stream, ONE, 0);
                graph.launch();
                stream.synchronize();
                graph.launch();
                stream.synchronize();
            }
            assertCalls(1, 2, 7);
            graph.update(() -> {
                first.launch(stream, ONE, 1);
                second.launch(stream, ONE, 1);
            });
            graph.launch();
            assertThatThrownBy(stream::synchronize)
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContaining("first.java")
                    .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("second.java"));
            assertCalls(0, 2, 1);
        }
    }

    private void aNewAllocationAtAnOldAddressGetsANewGraph(Device device) {
        try (Buffer memory = device.allocate(ElementType.I32, 1);
                Graph graph = device.stream().capture(() -> {})) {
            for (int i = 0; i < 2; i++) {
                try (Buffer lent = device.wrap(memory.address(), ElementType.I32, 1)) {
                    graph.update(() -> lent.fill(7)).launch();
                    graph.update(() -> lent.fill(7)).launch();
                }
            }
            assertCalls(2, 0, 4);
        }
    }

    /** Returns the double's kernel that fails a check, with a table that puts the check in a file of this name. */
    private Kernel check(Device device, String file) {
        GpuObject code = binary.objects().getFirst();
        var signature = KernelSignature.of("check", Parameter.parseList("i32, fault"))
                .withProperties(Map.of("fault-sites", "divide|a.B|c|" + file + ".java|1"));
        return device.load(GpuBinary.of(
                        file, List.of(GpuObject.of(code.target(), code.format(), code.bytes(), List.of(signature)))))
                .kernel("check");
    }

    private void assertCalls(long instances, long changes, long replays) {
        assertThat(List.of(ask("double_instances", 0), ask("double_changes", 0), ask("double_replays", 0)))
                .as("graphs instantiated, nodes changed, and graphs launched")
                .containsExactly(instances, changes, replays);
    }

    private long ask(String name, long argument) {
        return hook.applyAsLong(name, argument);
    }
}
