package dev.kiln.conformance;

import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceModule;
import dev.kiln.runtime.Event;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.Stream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Streams, events, and who owns a buffer while a slow kernel runs. */
abstract class OrderingCases extends DeviceCases {
    OrderingCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void aReadWaitsForAnotherStreamsWrite() {
        Buffer middle = zeros(I32, 2);
        Buffer last = zeros(I32, 2);
        Kernel add = kernel("add");
        try (Stream first = device().newStream();
                Stream second = device().newStream()) {
            kernel("slow").launch(first, ONE, ints(5), middle, ROUNDS);
            add.launch(second, Grid.cover(2), middle, last, 2);
            assertThat(last.toIntArray()).containsExactly(5, stirred());
        }
    }

    @Test
    void aWriteWaitsForAnotherStreamsRead() {
        Buffer input = ints(5);
        Buffer out = zeros(I32, 2);
        try (Stream first = device().newStream();
                Stream second = device().newStream()) {
            kernel("slow").launch(first, ONE, input, out, ROUNDS);
            input.fill(6, second);
            assertThat(input.toIntArray()).containsExactly(6);
            assertThat(out.toIntArray()).containsExactly(5, stirred());
        }
    }

    @Test
    void anEventOrdersAStreamThatOptedOut() {
        Buffer input = ints(5);
        Buffer middle = zeros(I32, 2);
        Buffer last = ints(0, 0);
        Kernel add = kernel("add");
        try (Stream free = device().newStream().setOrdered(false)) {
            kernel("slow").launch(ONE, input, middle, ROUNDS);
            try (Event written = device().stream().record()) {
                free.waitFor(written);
            }
            add.launch(free, Grid.cover(2), middle, last, 2);
            assertThat(last.toIntArray()).containsExactly(5, stirred());
        }
    }

    @Test
    void aCopyBetweenTwoDeviceObjectsIsOrderedOnBoth() {
        Buffer written = zeros(I32, 2);
        Buffer back = zeros(I32, 2);
        try (Device other = contract.openDevice();
                Buffer there = other.allocate(I32, 2);
                Stream stream = device().newStream()) {
            kernel("slow").launch(stream, ONE, ints(5), written, ROUNDS);
            there.fill(1).copyFrom(written);
            written.fill(0, stream);
            assertThat(back.copyFrom(there, stream).toIntArray()).containsExactly(5, stirred());
        }
    }

    @Test
    void eventsTimeTheWorkBetweenThem() {
        Launch slow = kernel("slow").prepare(ONE, ints(5), zeros(I32, 2), ROUNDS);
        try (Event start = device().stream().record()) {
            slow.launch();
            try (Event end = device().stream().record()) {
                assertThat(end.elapsedSince(start)).isPositive();
                assertThat(List.of(start, end)).allMatch(Event::isDone);
            }
        }
    }

    @Test
    void closingABufferUnderAKernelCorruptsNothing() {
        try (Stream stream = device().newStream()) {
            Buffer out = device().allocate(I32, 2);
            kernel("slow").launch(stream, ONE, ints(5), out, ROUNDS);
            out.close();
            assertFreshBuffersStayIntact();
        }
    }

    @Test
    void droppingABufferUnderAKernelCorruptsNothing() {
        try (Stream stream = device().newStream()) {
            kernel("slow").launch(stream, ONE, ints(5), device().allocate(I32, 2), 5 * ROUNDS);
            assertFreshBuffersStayIntact();
        }
    }

    private void assertFreshBuffersStayIntact() {
        System.gc();
        List<Buffer> fresh = IntStream.range(0, 8).mapToObj(i -> ints(1, 2)).toList();
        device().synchronize();
        assertThat(fresh).allSatisfy(buffer -> assertThat(buffer.toIntArray()).containsExactly(1, 2));
    }

    @Test
    void closingAModuleUnderItsKernelLetsItFinish() {
        Buffer out = zeros(I32, 2);
        try (DeviceModule module = device().load(binary("basics.ll"))) {
            module.kernel("slow").launch(ONE, ints(5), out, ROUNDS);
        }
        assertThat(out.toIntArray()).containsExactly(5, stirred());
    }
}
