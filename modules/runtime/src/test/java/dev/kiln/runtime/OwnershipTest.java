package dev.kiln.runtime;

import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I8;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

final class OwnershipTest extends OnFakeDevice {
    /** Whatever the streams and however far each has got, the result is that of running the calls in order. */
    @Test
    void randomWorkOnSeveralStreamsMatchesProgramOrder() {
        var random = new Random(5);
        Kernel add = add();
        Stream[] streams = {device.stream(), device.newStream(), device.newStream(), device.newStream()};
        int[] model = {1, 2, 3, 4, 5};
        Buffer[] cells = Arrays.stream(model).mapToObj(this::cell).toArray(Buffer[]::new);
        for (int step = 0; step < 30_000; step++) {
            int s = random.nextInt(streams.length);
            int a = random.nextInt(cells.length);
            int b = random.nextInt(cells.length);
            switch (random.nextInt(24)) {
                case 0 -> assertThat(cells[a].toIntArray()).as("step %d", step).containsExactly(model[a]);
                case 1, 2 -> {
                    cells[a].close();
                    cells[a] = device.allocate(I32, 1).fill(step, streams[s]);
                    model[a] = step;
                }
                case 3 -> {
                    cells[a].copyFrom(new int[] {step}, streams[s]);
                    model[a] = step;
                }
                case 4, 5 -> {
                    cells[a].copyFrom(cells[b], streams[s]);
                    model[a] = model[b];
                }
                case 6, 7 -> context.run(streams[s].handle(), Long.MAX_VALUE);
                case 8 -> {
                    if (s > 0 && a == b) {
                        streams[s].close();
                        streams[s] = device.newStream();
                    }
                }
                default -> {
                    add.launch(streams[s], ONE, cells[a], cells[b]);
                    model[b] += model[a];
                }
            }
        }
    }

    @Test
    void threadsThatNameBuffersInOppositeOrdersDoNotDeadlock() throws Exception {
        Kernel both = kernel("ptr, ptr");
        Buffer[] cells = {cell(0), cell(0)};
        Buffer one = cell(1);
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int t = 0; t < 4; t++) {
            int first = t % 2;
            tasks.add(() -> {
                try (Stream stream = device.newStream()) {
                    for (int i = 0; i < 500; i++) {
                        both.launch(stream, ONE, cells[first], cells[1 - first]);
                        add().launch(stream, ONE, one, cells[0]);
                        if (i % 20 == 0) {
                            stream.synchronize();
                        }
                    }
                }
                return null;
            });
        }
        try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
            for (Future<Void> result : pool.invokeAll(tasks)) {
                result.get();
            }
        }
        assertThat(cells[0].toIntArray()).containsExactly(2000);
    }

    @Test
    void aReaderWaitsOnTheDeviceForTheWriteAndNotForOtherReaders() {
        Stream first = device.newStream();
        Stream second = device.newStream();
        Buffer sum = cell(0);
        Buffer other = cell(0);
        Buffer shared = device.allocate(I32, 1).fill(7, first);
        add().launch(first, ONE, shared, other);
        add().launch(second, ONE, shared, sum);
        assertThat(context.pending(first.handle())).isEqualTo(2);
        assertThat(sum.toIntArray()).containsExactly(7);
        assertThat(context.pending(first.handle())).isEqualTo(1);
    }

    @Test
    void anUnorderedStreamWaitsOnlyForEvents() {
        Stream free = device.newStream().setOrdered(false);
        Buffer sum = cell(0);
        Buffer input = cell(1).fill(10);
        add().launch(free, ONE, input, sum);
        assertThat(context.waits).isZero();
        try (Event filled = device.stream().record()) {
            free.waitFor(filled);
        }
        add().launch(free, ONE, input, sum);
        assertThat(sum.toIntArray()).containsExactly(11);
    }

    @Test
    void ordersForeignWorkBothWays() {
        long foreign = context.createStream();
        long address = context.allocate(4);
        try (Stream stream = device.wrapStream(foreign);
                Buffer theirs = device.wrap(address, I32, 1)) {
            Buffer ours = device.allocate(I32, 1).fill(42);
            ours.orderOn(stream);
            context.copyOnDevice(foreign, address, ours.address(), 4);
            ours.orderOn(stream);
            theirs.orderOn(stream);
            ours.fill(0);
            device.stream().synchronize();
            assertThat(theirs.toIntArray()).containsExactly(42);
            theirs.fill(43);
        }
        assertThat(context.at(address, 4).get(JAVA_INT, 0)).isEqualTo(43);
        context.free(address);
        context.destroyStream(foreign);
    }

    @Test
    void eventsTellProgressAndTime() {
        Buffer cell = cell(1);
        Event start = device.stream().record();
        cell.fill(2).fill(3);
        Event end = device.stream().record();
        assertThat(end.isDone()).isFalse();
        assertThat(end.elapsedSince(start)).isEqualTo(Duration.ofMillis(2));
        assertThat(end.isDone()).isTrue();
        end.close();
        end.close();
        assertThatIllegalStateException().isThrownBy(end::isDone);
    }

    @Test
    void everythingRefusesUseAfterClose() {
        Buffer cell = cell(1);
        Buffer view = cell.slice(0, 1);
        Launch launch = add().prepare(ONE, view, view);
        Stream stream = device.newStream();
        stream.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> launch.launch(stream))
                .withMessage("the stream is closed");
        cell.slice(0, 1).close();
        launch.launch();
        cell.close();
        cell.close();
        assertThatIllegalStateException().isThrownBy(launch::launch).withMessage("the buffer is closed");
        assertThatIllegalStateException().isThrownBy(view::toIntArray);
        assertThatIllegalStateException().isThrownBy(view::address);
        Kernel none = kernel("");
        device.close();
        assertThatIllegalStateException().isThrownBy(() -> none.launch(ONE)).withMessage("device fake:0 is closed");
        assertThatIllegalStateException().isThrownBy(() -> device.allocate(I8, 1));
        assertThatIllegalStateException().isThrownBy(this::add);
    }

    @Test
    void refusesAnotherDevicesObjects() {
        try (Device other = Devices.of(List.of(new FakeDriver()), List.of()).open("fake")) {
            Buffer foreign = other.allocate(I32, 1);
            assertThatThrownBy(() -> add().launch(ONE, foreign, foreign)).hasMessageContaining("another Device");
            assertThatThrownBy(() -> cell(1).fill(0, other.stream())).hasMessageContaining("another Device");
        }
    }

    @Test
    void aLostDeviceSaysSoAndStillCloses() {
        Buffer cell = cell(1).fill(2);
        Stream stream = device.newStream();
        cell(2).fill(3, stream);
        context.lost = true;
        assertThatThrownBy(cell::toIntArray).isInstanceOf(DeviceLostException.class);
        cell.close();
        stream.close();
        device.close();
    }

    @Test
    void aLossThatNothingWaitedForIsThrownByClose() {
        cell(1).fill(2);
        context.lost = true;
        assertThatThrownBy(device::close).isInstanceOf(DeviceLostException.class);
    }

    @Test
    void aPreparedLaunchTakesOverTheBufferThatReplacesAnother() {
        Buffer first = cell(1);
        Buffer sum = cell(0);
        Launch launch = add().prepare(ONE, first, sum);
        launch.launch();
        first.close();
        try (Stream other = device.newStream()) {
            launch.set(0, cell(0).fill(10, other)).launch();
            assertThat(sum.toIntArray()).containsExactly(11);
        }
    }
}
