package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.KernelModule;
import dev.kiln.target.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kernels that are asked for without waiting. */
@Timeout(60)
class BackgroundTest extends OnDevice {
    private static final CompileOptions UNCACHED = CompileOptions.defaults().withCache(false);

    static void scale(int by, int[] x) {
        x[Gpu.globalIdX()] *= by;
    }

    static void apply(IntUnaryOperator function, int[] x) {
        x[0] = function.applyAsInt(x[0]);
    }

    /** Its kernel reads a constant of the class whose initialiser waits for that kernel. */
    private static final class Initialised {
        static final int[] TABLE = {41};
        static final int RESULT = run();

        static void read(int[] x) {
            x[0] += TABLE[0];
        }

        private static int run() {
            try (var host = Kiln.device("host");
                    var x = host.upload(new int[] {1})) {
                host.inBackground()
                        .kernel(Initialised::read)
                        .launch(Grid.blocks(1).withBlock(1), x);
                return x.toIntArray()[0];
            }
        }
    }

    private static final AtomicReference<Supplier<Kernel>> FOR_INITIALISER = new AtomicReference<>();

    /** Likewise, but its kernel was asked for before the initialiser began. */
    private static final class Late {
        static final int[] TABLE = {41};
        static final Kernel KERNEL = FOR_INITIALISER.get().get();

        static void read(int[] x) {
            x[0] += TABLE[0];
        }
    }

    @Test
    void eachKernelWaitsForItsOwnCode() {
        KernelLoader later = device.inBackground().withOptions(UNCACHED);
        List<Kernel> kernels = IntStream.of(2, 3, 5, 7)
                .mapToObj(by -> later.withConstant(0, by).kernel(BackgroundTest::scale))
                .toList();
        Buffer x = own(device.upload(new int[] {1, -2}));
        kernels.reversed().forEach(kernel -> kernel.launch(Grid.blocks(1).withBlock(2), x));
        later.kernel(BackgroundTest::apply)
                .await()
                .launch(Grid.blocks(1).withBlock(1), (IntUnaryOperator) v -> v + 1, x);
        assertThat(x.toIntArray()).containsExactly(211, -420);
        assertThat(kernels.getFirst().parameters()).hasSize(1);
        assertThat(kernels.getFirst().toString()).contains("scale");
    }

    @Test
    void kernelsCompileSideBySideWhileTheCallerGoesOn() {
        int count = Math.min(2, Runtime.getRuntime().availableProcessors());
        var all = new Phaser(count + 1);
        var later = device.withOptions(
                        UNCACHED.withStageListener(Stage.INPUT, (_, _, _) -> all.arriveAndAwaitAdvance()))
                .inBackground();
        List<Kernel> kernels = IntStream.range(0, count)
                .mapToObj(by -> later.withConstant(0, by).kernel(BackgroundTest::scale))
                .toList();
        assertThat(kernels.getFirst().toString()).contains("scale", "not compiled yet");
        Thread.currentThread().interrupt();
        assertThatThrownBy(kernels.getFirst()::await).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();

        all.arrive();
        assertThat(kernels)
                .allSatisfy(kernel -> assertThat(kernel.signature().name()).endsWith("#scale"));
    }

    @Test
    void aKernelThatIsWaitedForGoesAheadOfTheQueue() {
        var gate = new CompletableFuture<Void>();
        var held = device.withOptions(UNCACHED.withStageListener(Stage.INPUT, (_, _, _) -> gate.join()))
                .inBackground();
        List<Kernel> ahead = IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .mapToObj(by -> held.withConstant(0, by).kernel(BackgroundTest::scale))
                .toList();
        try {
            assertThat(device.inBackground().kernel(BackgroundTest::scale).parameters())
                    .hasSize(2);
        } finally {
            gate.complete(null);
            ahead.forEach(Kernel::await);
        }
    }

    @Test
    void anInitialiserMayWaitForACompileThatWaitsForIt() {
        var asked = new AtomicReference<Kernel>();
        // The kernel is asked for from another thread, where no initialiser runs, once this one's has begun.
        FOR_INITIALISER.set(() -> {
            CompletableFuture.runAsync(() -> asked.set(device.inBackground().kernel(Late::read)))
                    .join();
            while (!Thread.currentThread().isInterrupted()
                    && Thread.getAllStackTraces().entrySet().stream().noneMatch(BackgroundTest::compilesInBackground)) {
                Thread.onSpinWait();
            }
            return asked.get().await();
        });
        assertThat(Late.KERNEL.signature().name()).endsWith("#read");
    }

    private static boolean compilesInBackground(Map.Entry<Thread, StackTraceElement[]> thread) {
        return thread.getKey().getName().equals("kiln-background")
                && Arrays.stream(thread.getValue())
                        .anyMatch(frame -> frame.getMethodName().equals("resolve"));
    }

    @Test
    void everyUseThrowsTheCompilesError() {
        Kernel kernel = device.inBackground().kernel(KernelModule.of("ll", "bad.ll", "nonsense"));
        assertThatThrownBy(kernel::await).isInstanceOf(CompileException.class).hasMessageContaining("bad.ll:1");
        assertThatThrownBy(() -> kernel.launch(Grid.blocks(1))).hasMessageContaining("bad.ll:1");
        assertThatThrownBy(kernel::object).hasStackTraceContaining("was asked for here");
        assertThat(kernel.toString()).contains("bad.ll", "did not compile");
    }

    @Test
    void aClosedDeviceRefusesAtOnce() {
        KernelLoader later = device.inBackground();
        device.close();
        assertThatThrownBy(() -> later.kernel(BackgroundTest::scale)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aStaticInitialiserMayWait() {
        assertThat(Initialised.RESULT).isEqualTo(42);
    }
}
