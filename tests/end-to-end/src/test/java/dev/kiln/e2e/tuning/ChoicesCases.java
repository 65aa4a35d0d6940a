package dev.kiln.e2e.tuning;

import static dev.kiln.runtime.Tuning.Origin.TIMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.BlockSize;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.IntView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Choice;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Graph;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.KernelLoader;
import dev.kiln.runtime.Launch;
import dev.kiln.runtime.OutOfDeviceMemoryException;
import dev.kiln.runtime.Stream;
import dev.kiln.runtime.Tuning;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.KilnException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What tuning a Java kernel does on every device. */
abstract class ChoicesCases {
    /** So many more rounds than 1 that no disturbance lets them win. */
    static final int SLOW = 400_000;

    Device device;

    abstract Device open(DeviceOptions options);

    @BeforeEach
    void openDevice() {
        device = open(DeviceOptions.defaults());
    }

    @AfterEach
    void closeDevice() {
        if (device != null) {
            device.close();
        }
    }

    /** The cache is off, so that no earlier run's result is found. */
    KernelLoader trying(List<Choice> choices) {
        return device.withOptions(CompileOptions.defaults().withCache(false)).withChoices(choices);
    }

    static Tuning run(Launch launch) {
        launch.launch();
        return launch.tuning().orElseThrow();
    }

    /** Adds 3x to y, after some rounds of work that no compiler can drop. */
    static void add(int rounds, int[] x, int[] y) {
        int i = Gpu.globalIdX();
        if (i < y.length) {
            int hash = x[i] | 1;
            for (int round = 0; round < rounds; round++) {
                hash ^= hash << 13;
                hash ^= hash >>> 17;
                hash ^= hash << 5;
            }
            y[i] += hash == 0 ? 0 : 3 * x[i];
        }
    }

    @Test
    void theFastestRunsOnceAndServesItsClassOfSize() {
        List<Choice> choices = Choice.product(Choice.constants(0, SLOW, 1), Choice.blocks(8, 32));
        Kernel kernel = trying(choices).kernel(ChoicesCases::add);
        Buffer x = device.upload(IntStream.range(0, 17).toArray());
        Buffer y = device.upload(new int[17]).fill(100);

        Tuning first = run(kernel.prepare(Grid.cover(16), x.slice(0, 16), y.slice(0, 16)));
        assertThat(first.choice().constant(0)).isEqualTo(1);
        assertThat(first.origin()).isEqualTo(TIMED);
        assertThat(first.times().keySet()).containsExactlyElementsOf(choices);
        assertThat(y.toIntArray()).startsWith(100, 103, 106).endsWith(145, 100);

        Tuning alike = run(kernel.prepare(Grid.cover(9), x.slice(0, 9), y.slice(0, 9)));
        assertThat(alike.times()).isEqualTo(first.times());
        // Only tuning asks for the grid of every choice.
        Set<Choice> asked = new HashSet<>();
        Function<Choice, Grid> smaller = choice -> {
            asked.add(choice);
            return Grid.cover(2);
        };
        kernel.launch(smaller, x.slice(0, 2), y.slice(0, 2));
        assertThat(asked).hasSameElementsAs(choices);
        assertThat(y.toIntArray()).startsWith(100, 109, 112).endsWith(145, 100);
    }

    record Window(IntView2D cells, int step) {}

    @Test
    void everyRunSeesTheOriginalContentsHoweverTheyArrive() {
        Buffer all = device.upload(new int[16]).fill(7);
        Buffer twice = device.upload(new int[2]).fill(7);
        Buffer other = device.upload(new int[1]).fill(7);
        IntView captured = all.slice(15, 1).ints();
        var window =
                new Window(all.strided(1, new long[] {3, 2}, new long[] {4, 1}).ints2D(), 10);
        trying(Choice.blocks(1, 2))
                .withConstant(0, other.ints())
                .kernel((IntView fixed, Window w, int[] a, int[] b) -> {
                    if (Gpu.globalIdX() == 0) {
                        assert fixed.get(0) == 7 && captured.get(0) == 7 && w.cells.get(2, 1) == 7 && b[1] == 7;
                        fixed.set(0, 1);
                        captured.set(0, 2);
                        w.cells.set(0, 0, w.cells.get(0, 0) + w.step);
                        w.cells.set(2, 1, w.cells.get(2, 1) + w.step);
                        a[0]++;
                        b[1]--;
                    }
                })
                .launch(Grid.cover(1), window, twice.slice(0, 1), twice);
        assertThat(all.toIntArray()).containsExactly(7, 17, 7, 7, 7, 7, 7, 7, 7, 7, 17, 7, 7, 7, 7, 2);
        assertThat(twice.toIntArray()).containsExactly(8, 6);
        assertThat(other.toIntArray()).containsExactly(1);
    }

    record Tile(int perThread) {}

    @BlockSize(4)
    static void count(Tile tile, int[] y) {
        for (int i = 0; i < tile.perThread; i++) {
            y[Gpu.globalIdX() * tile.perThread + i]++;
        }
    }

    @Test
    void theGridMayFollowTheChoice() {
        Buffer y = device.upload(new int[32]);
        trying(Choice.constants(0, new Tile(1), new Tile(4)))
                .kernel(ChoicesCases::count)
                .launch(choice -> Grid.blocks(8 / ((Tile) choice.constant(0)).perThread), y);
        assertThat(y.toIntArray()).containsOnly(1);
    }

    @Test
    void aChoiceThatFailsACheckIsThrownAndHarmsNothing() {
        Buffer y = device.upload(new int[4]);
        Kernel kernel = trying(Choice.blocks(4, 8)).kernel((int[] a) -> a[Gpu.globalIdX()]++);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> kernel.launch(Grid.cover(4), y))
                    .isInstanceOf(KilnException.class)
                    .hasMessageContainingAll("{block 8}", "out of bounds for length 4", "ChoicesCases.java:")
                    .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
            assertThat(y.toIntArray()).containsOnly(0);
        }
        device.synchronize();
    }

    @Test
    void anEarlierKernelsFailureIsNotAChoices() {
        Buffer y = device.upload(new int[4]);
        Kernel kernel = trying(Choice.blocks(1, 2)).kernel((int[] a) -> a[0] = 1);
        try (Stream stream = device.newStream()) {
            device.kernel((int[] a) -> a[4] = 1).launch(stream, Grid.blocks(1), y);
            assertThatThrownBy(() -> kernel.launch(Grid.cover(1), y))
                    .isInstanceOf(ArrayIndexOutOfBoundsException.class);
        }
    }

    static void staged(int perThread, int[] y) {
        int[] stage = Gpu.sharedInts(perThread * Gpu.blockDimX());
        stage[Gpu.threadIdX()] = 1;
        Gpu.barrier();
        if (Gpu.globalIdX() == 0) {
            y[0] += stage[Gpu.blockDimX() - 1];
        }
    }

    @Test
    void choicesThatDoNotFitArePassedOver() {
        Buffer y = device.upload(new int[1]);
        List<Choice> choices = Choice.blocks(4096, 8, 2, 1);
        Kernel kernel = trying(choices).kernel(ChoicesCases::staged);
        int most = device.info().maxSharedBytes() / Integer.BYTES;
        Tuning tuning = run(kernel.prepare(Grid.blocks(1), most / 4, y));
        assertThat(tuning.times()).containsOnlyKeys(choices.subList(2, 4));
        assertThat(tuning.passedOver()).containsOnlyKeys(choices.subList(0, 2));
        assertThat(tuning.toString()).contains("{block 4096}: a block of", "{block 8}: the shared arrays");
        assertThat(y.toIntArray()).containsExactly(1);

        assertThatThrownBy(() -> kernel.launch(Grid.blocks(2), most + 1, y))
                .isInstanceOf(KilnException.class)
                .hasMessageContainingAll("no choice of", "{block 1}: the shared arrays", "{block 4096}: a block of");
    }

    @Test
    void aCaptureTimesNothingAndUsesWhatIsKnown() {
        Buffer y = device.upload(new int[4]);
        Kernel kernel = trying(Choice.blocks(2, 4)).kernel((int[] a) -> a[Gpu.globalIdX()]++);
        try (Stream stream = device.newStream()) {
            Runnable body = () -> kernel.launch(stream, Grid.cover(4), y);
            assertThatThrownBy(() -> stream.capture(body))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("before the capture");
            Tuning tuning = kernel.prepare(Grid.cover(4), y).tuning().orElseThrow();
            try (Graph graph = stream.capture(body)) {
                assertThat(y.toIntArray()).containsOnly(0);
                Launch step = graph.launches().getFirst();
                assertThat(step.tuning().orElseThrow().choice()).isEqualTo(tuning.choice());
                graph.launch();
                // With any other block than the choice's, it would fail its check.
                step.setGrid(Grid.cover(3));
                graph.launch();
                assertThat(y.toIntArray()).containsOnly(2);
            }
        }
    }

    @Test
    void otherThreadsWorkOnTheBufferIsNotUndone() {
        Buffer y = device.upload(new int[1]);
        Kernel plain = device.kernel(ChoicesCases::bump);
        Kernel tuned = trying(Choice.blocks(1, 2)).kernel(ChoicesCases::bump);
        var first =
                CompletableFuture.supplyAsync(() -> run(tuned.prepare(Grid.cover(1), y)), Thread::startVirtualThread);
        var second =
                CompletableFuture.supplyAsync(() -> run(tuned.prepare(Grid.cover(1), y)), Thread::startVirtualThread);
        int launches = 2;
        for (; !first.isDone() || !second.isDone(); launches++) {
            plain.launch(Grid.blocks(1), y);
            device.stream().synchronize();
        }
        assertThat(first.join().times()).isEqualTo(second.join().times());
        assertThat(y.toIntArray()).containsExactly(launches);
    }

    static void bump(int[] y) {
        if (Gpu.globalIdX() == 0) {
            y[0]++;
        }
    }

    @Test
    void theCopyNeedsRoomAndGivesItBack() {
        device.close();
        device = open(DeviceOptions.defaults().withMemoryLimit(3 << 20));
        Buffer y = device.allocate(ElementType.I32, 1 << 19).fill(0);
        Kernel kernel = trying(Choice.blocks(1, 2)).kernel(ChoicesCases::bump);
        assertThatThrownBy(() -> kernel.launch(Grid.cover(1), y))
                .isInstanceOf(OutOfDeviceMemoryException.class)
                .hasMessageContainingAll("cannot time the choices of", "bump", "copy of the 2097152 bytes");
        kernel.launch(Grid.cover(1), y.slice(0, 1024));
        assertThat(y.slice(0, 1).toIntArray()).containsExactly(1);
        device.trim();
        assertThat(device.usedMemory()).isEqualTo(y.byteSize());
    }
}
