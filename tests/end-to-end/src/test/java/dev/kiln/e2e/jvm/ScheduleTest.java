package dev.kiln.e2e.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.KilnException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The order of threads on {@code jvm}, and what becomes of those that cannot go on. */
class ScheduleTest {
    private static Device open(long seed) {
        return Kiln.device(
                "jvm",
                seed == 0 ? DeviceOptions.defaults() : DeviceOptions.defaults().withScheduleSeed(seed));
    }

    private static int[] run(long seed, int blocks, int threads, int length, KernelRef.Of1<int[]> kernel) {
        try (var device = open(seed);
                var data = device.upload(new int[length])) {
            device.kernel(kernel).launch(Grid.blocks(blocks).withBlock(threads), data);
            return data.toIntArray();
        }
    }

    private static int[] order(long seed) {
        return run(seed, 20, 5, 101, data -> data[1 + data[0]++] = Gpu.globalIdX());
    }

    @Test
    void threadsRunByIndexUnlessASeedShufflesThem() {
        assertThat(order(0)).endsWith(IntStream.range(0, 100).toArray());
        assertThat(order(1)).isEqualTo(order(1)).isNotEqualTo(order(2)).containsExactlyInAnyOrder(order(0));
    }

    static void readsItsLeftNeighbour(int[] data, boolean waits) {
        int[] tile = Gpu.sharedInts(64);
        int t = Gpu.threadIdX();
        tile[t] = t;
        if (waits) {
            Gpu.barrier();
        }
        data[t] = tile[Math.max(t - 1, 0)];
    }

    @Test
    void aSeedShowsAMissingBarrier() {
        int[] right = run(7, 1, 64, 64, data -> readsItsLeftNeighbour(data, true));
        assertThat(run(0, 1, 64, 64, data -> readsItsLeftNeighbour(data, false)))
                .isEqualTo(right);
        assertThat(run(7, 1, 64, 64, data -> readsItsLeftNeighbour(data, false)))
                .contains(-1);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void aLockExcludesAcrossLanesAndBlocks(long seed) {
        assertThat(run(seed, 5, 70, 2, data -> {
                    while (!Gpu.atomicCompareAndSet(data, 0, 0, 1)) {}
                    int seen = data[1];
                    Gpu.fence();
                    data[1] = seen + 1;
                    Gpu.atomicSet(data, 0, 0);
                }))
                .containsExactly(0, 350);
    }

    static void waitsForBlock(int[] flags, int other) {
        while (other >= 0 && other < flags.length && Gpu.ballot(Gpu.atomicGet(flags, other) == 0) != 0) {}
        Gpu.barrier();
        Gpu.atomicSet(flags, Gpu.blockIdX(), 1);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 3})
    void aBlockMayWaitForAnEarlierOrALaterOne(long seed) {
        assertThat(run(seed, 40, 33, 40, flags -> waitsForBlock(flags, Gpu.blockIdX() - 1)))
                .containsOnly(1);
        assertThat(run(seed, 20, 33, 20, flags -> waitsForBlock(flags, Gpu.blockIdX() + 1)))
                .containsOnly(1);
    }

    @Test
    void aLoopThatOnlyReadsLetsOthersRun() {
        assertThat(run(0, 1, 2, 2, data -> {
                    while (Gpu.threadIdX() == 0 && data[1] == 0) {}
                    data[Gpu.threadIdX()] = 1;
                }))
                .containsOnly(1);
    }

    @Test
    void aLaneThatSpinsPastABallotDoesNotHoldItUp() {
        assertThat(run(0, 1, 32, 1, data -> {
                    if (Gpu.threadIdX() >= 30) {
                        Gpu.atomicSet(data, 0, Long.bitCount(Gpu.ballot(true)));
                    }
                    while (Gpu.atomicGet(data, 0) == 0) {}
                }))
                .containsExactly(2);
    }

    private static void descend(int depth) {
        Gpu.barrier();
        if (depth >= 0) {
            descend(depth + 1);
        }
    }

    @Test
    void aStackThatOverflowsEndsTheLaunch() {
        assertThatExceptionOfType(StackOverflowError.class)
                .isThrownBy(() -> run(0, 1, 2, 1, data -> {
                    do {
                        descend(0);
                    } while (Gpu.ballot(data[0] == 0) != 0);
                }))
                .withMessageContaining("End the recursion");
    }

    private static void sync() {
        Gpu.barrier();
    }

    @Test
    void differentBarriersAreAnError() {
        assertThatExceptionOfType(KilnException.class)
                .isThrownBy(() -> run(0, 1, 8, 1, data -> {
                    if (Gpu.threadIdX() < 3) {
                        sync();
                        data[0]++;
                    } else {
                        sync();
                    }
                }))
                .withMessageContainingAll(
                        "wait at different barriers",
                        "thread (0, 0, 0) of block (0, 0, 0) and 2 more, at the barrier at ScheduleTest.java:",
                        "thread (3, 0, 0) of block (0, 0, 0) and 4 more",
                        "called from ScheduleTest.java:");
    }

    @Test
    void aDeadlockIsAnErrorAndTheDeviceGoesOn() {
        try (var device = open(0);
                var flag = device.upload(new int[1])) {
            Kernel kernel = device.kernel((int[] data) -> {
                while (Gpu.threadIdX() == 0 && Gpu.atomicGet(data, 0) == 0) {}
                Gpu.barrier();
                Gpu.atomicAdd(data, 0, 1);
            });
            kernel.launch(Grid.blocks(1).withBlock(4), flag);
            assertThatExceptionOfType(KilnException.class)
                    .isThrownBy(device::synchronize)
                    .withMessageContainingAll(
                            "deadlocked", ", spinning at ScheduleTest.java:", "and 2 more, at the barrier");
            kernel.launch(Grid.blocks(1).withBlock(4), flag.fill(1));
            assertThat(flag.toIntArray()).containsExactly(5);
        }
    }
}
