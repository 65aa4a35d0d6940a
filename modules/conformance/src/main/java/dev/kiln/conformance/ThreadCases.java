package dev.kiln.conformance;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Stream;
import dev.kiln.target.GpuBinary;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A device belongs to no thread. */
abstract class ThreadCases extends DeviceCases {
    private static final int THREADS = 8;

    ThreadCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void allocatesOnOneThreadAndLaunchesOnAnother() throws Exception {
        Buffer buffer = onNewThread(() -> device().upload(new int[] {21}));
        Kernel add = onNewThread(() -> kernel("add"));
        onNewThread(Executors.callable(() -> add.launch(ONE, buffer, buffer, 1)));
        assertThat(onNewThread(buffer::toIntArray)).containsExactly(42);
        onNewThread(Executors.callable(buffer::close));
    }

    private static <T> T onNewThread(Callable<T> task) throws Exception {
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            return thread.submit(task).get();
        }
    }

    @Test
    void worksOnVirtualThreadsThatSleepBetweenCalls() throws Exception {
        Buffer total = ints(0);
        runAll(Executors.newVirtualThreadPerTaskExecutor(), 32, () -> {
            try (Stream stream = device().newStream();
                    Buffer one = device().allocate(I32, 1)) {
                Thread.sleep(1);
                one.fill(1, stream);
                Thread.sleep(1);
                kernel("add").launch(stream, ONE, one, total, 1);
                Thread.sleep(1);
                return assertThat(one.toIntArray()).containsExactly(1);
            }
        });
        assertThat(total.toIntArray()).containsExactly(32);
    }

    @Test
    void openingAndClosingOnManyThreadsLeaksNoMemory() throws Exception {
        GpuBinary binary = binary("basics.ll");
        var rounds = new AtomicInteger();
        long before = device().freeMemory();
        runAll(Executors.newFixedThreadPool(THREADS), 3 * THREADS, () -> {
            try (Device device = contract.openDevice();
                    Buffer buffer = device.allocate(F32, 8 << 20)) {
                device.kernel(binary, "put").launch(ONE, buffer, 0L, 1f);
                if (rounds.incrementAndGet() % THREADS == 0) {
                    System.gc();
                }
                return assertThat(buffer.slice(0, 1).toFloatArray()).containsExactly(1f);
            }
        });
        // A leak would be 768 MiB. The driver keeps a little for itself, and other programs come and go.
        // One that cannot tell its free memory has to look for leaks in a test of its own.
        assertThat(device().freeMemory()).isGreaterThan(before - (256 << 20));
    }

    private static void runAll(ExecutorService threads, int count, Callable<Object> task) throws Exception {
        try (threads) {
            for (Future<Object> result : threads.invokeAll(Collections.nCopies(count, task))) {
                result.get();
            }
        }
    }
}
