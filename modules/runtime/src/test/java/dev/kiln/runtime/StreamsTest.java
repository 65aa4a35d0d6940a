package dev.kiln.runtime;

import static dev.kiln.runtime.FakeContext.PER_THREAD;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Streams that are closed, numerous, per-thread or being captured. */
final class StreamsTest extends OnFakeDevice {
    @Test
    void workOnThePerThreadStreamIsOrderedForEveryThread() {
        try (Stream stream = device.wrapStream(PER_THREAD)) {
            assertThat(stream.handle()).isEqualTo(PER_THREAD);
            Buffer cell = cell(1).fill(2, stream);
            onAnotherThread(() -> assertThat(cell.toIntArray()).containsExactly(2));
            onAnotherThread(() -> cell.fill(3, stream));
            Buffer sum = cell(0);
            add().launch(ONE, cell, sum);
            assertThat(sum.toIntArray()).containsExactly(3);
        }
        context.endThreads();
    }

    @Test
    void foreignWorkOnThePerThreadStreamIsOrderedBothWays() {
        try (Stream stream = device.wrapStream(PER_THREAD)) {
            Buffer from = cell(0).fill(42);
            Buffer to = cell(0);
            onAnotherThread(() -> {
                from.orderOn(stream);
                context.copyOnDevice(PER_THREAD, to.address(), from.address(), 4);
                to.orderOn(stream);
            });
            assertThat(to.toIntArray()).containsExactly(42);

            stream.waitFor(fillAndRecord(from, 43));
            context.copyOnDevice(PER_THREAD, to.address(), from.address(), 4);
            Event copied = stream.record();
            onAnotherThread(copied::synchronize);
            assertThat(to.toIntArray()).containsExactly(43);

            context.fill(PER_THREAD, to.address(), 44, 4, 1);
            stream.synchronize();
            assertThat(to.toIntArray()).containsExactly(44);
        }
        context.endThreads();
    }

    @Test
    void eventsAreNotReadAfterTheirStreamIsDestroyed() {
        long foreign = context.createStream();
        Buffer cell = cell(0);
        Event event;
        try (Stream stream = device.wrapStream(foreign)) {
            cell.copyFrom(new int[] {1}, stream);
            event = stream.record();
        }
        context.destroyStream(foreign);
        assertThat(cell.toIntArray()).containsExactly(1);
        assertThat(event.isDone()).isTrue();
        event.synchronize();
        device.stream().waitFor(event);
    }

    @Test
    void aStreamLastsAsLongAsItsEventsAndMeanwhileServesAgain() {
        Buffer cell = cell(0);
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            try (Stream stream = device.newStream()) {
                events.add(stream.record());
                cell.fill(i, stream);
                events.add(stream.record());
            }
        }
        assertThat(context.streams).hasSize(2);
        assertThat(events.get(1).elapsedSince(events.get(0))).isEqualTo(Duration.ofMillis(1));
        events.forEach(Event::close);
        assertThat(context.streams).hasSize(1);
    }

    @Test
    void anEventStillThrowsALossThatClosingItsStreamMet() {
        Stream stream = device.newStream();
        Event event = stream.record();
        context.lost = true;
        stream.close();
        assertThatThrownBy(event::synchronize).isInstanceOf(DeviceLostException.class);
    }

    @Test
    void aStreamThatIsBeingCapturedIsLeftAlone() {
        try (Stream theirs = device.newStream()) {
            Buffer usedBefore = device.allocate(I32, 1).copyFrom(new int[] {1}, theirs);
            context.capturing = theirs.handle();
            usedBefore.close();
            try (Buffer other = cell(5)) {
                assertThat(other.toIntArray()).containsExactly(5);
            }
            assertThatThrownBy(() -> device.allocate(I8, FakeDriver.MEMORY))
                    .isInstanceOf(OutOfDeviceMemoryException.class);
            context.capturing = 0;
        }
        device.trim();
        assertThat(device.usedMemory()).isZero();
    }

    @Test
    void aClosedStreamsLaunchMemoryServesTheNext() {
        Kernel wide = kernel("bytes<1000,8>");
        for (int i = 0; i < 100; i++) {
            byte[] argument = new byte[1000];
            argument[999] = (byte) i;
            try (Stream stream = device.newStream()) {
                wide.launch(stream, ONE, (Object) argument);
            }
            assertThat(context.lastArguments.get(999)).isEqualTo(argument[999]);
        }
        assertThat(context.argumentAddresses).hasSize(1);
    }

    @Test
    void aWriteWaitsForEachOfManyReaders() {
        Buffer shared = cell(7);
        List<Buffer> sums = new ArrayList<>();
        List<Stream> streams = newStreams(100);
        for (Stream stream : streams) {
            sums.add(device.allocate(I32, 1).fill(0, stream));
        }
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < streams.size(); i++) {
                add().launch(streams.get(i), ONE, shared, sums.get(i));
                if (i % 3 == 0) {
                    streams.get(i).synchronize();
                }
            }
        }
        assertThat(shared.fill(0).toIntArray()).containsExactly(0);
        assertThat(sums).allSatisfy(sum -> assertThat(sum.toIntArray()).containsExactly(14));
    }

    @Test
    void eachFaultOfAChainReachesItsEndOnce() {
        Kernel fail = device.kernel(FakeDriver.source("fail", "i32, ptr, fault"));
        Buffer shared = cell(0);
        List<Stream> streams = newStreams(50);
        for (int i = 0; i < streams.size(); i++) {
            fail.launch(streams.get(i), ONE, i == 0 ? 2 : i == 20 ? 1 : 0, shared);
        }
        Stream last = device.newStream();
        last.waitFor(streams.getLast().record());
        assertThatThrownBy(last::synchronize).isInstanceOf(ArrayIndexOutOfBoundsException.class);
        assertThatThrownBy(last::synchronize).isInstanceOf(ArithmeticException.class);
        device.synchronize();
    }

    /** Walking the streams upstream allocates for each, so the bytes count the steps. */
    @Test
    void aWaitDoesNotWalkStreamsThatHaveBeenWaitedFor() {
        Buffer shared = cell(0);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Stream> chain = newStreams(1000);
        chain.forEach(stream -> shared.fill(1, stream));
        chain.forEach(stream -> context.run(stream.handle(), Long.MAX_VALUE));
        chain.getLast().synchronize();
        long before = threads.getCurrentThreadAllocatedBytes();
        chain.reversed().forEach(Stream::synchronize);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1000L * chain.size());
    }

    private Event fillAndRecord(Buffer buffer, int value) {
        buffer.fill(value);
        return device.stream().record();
    }

    private List<Stream> newStreams(int count) {
        List<Stream> streams = new ArrayList<>();
        while (streams.size() < count) {
            streams.add(device.newStream());
        }
        return streams;
    }

    private static void onAnotherThread(Runnable work) {
        CompletableFuture.runAsync(work, Thread.ofPlatform()::start).join();
    }
}
