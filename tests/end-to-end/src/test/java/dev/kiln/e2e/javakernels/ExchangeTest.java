package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.LongView;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileException;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Atomic loads and stores, matching, the subgroup barrier, and records that pass between threads. */
class ExchangeTest extends OnDevice {
    /** No subgroup size divides it. */
    private static final int THREADS = 75;

    enum Side {
        LEFT,
        RIGHT
    }

    record Held<T>(T value) {}

    record Mixed(byte small, boolean flag, double wide, Side side, Half half, Held<Long> held) {
        static Mixed of(int t) {
            return new Mixed(
                    (byte) -t,
                    t % 3 == 0,
                    t / 7.0,
                    t % 2 == 0 ? Side.LEFT : Side.RIGHT,
                    Half.of(t),
                    new Held<>(-3L << t));
        }
    }

    static void chain(int[] tickets, LongView sums) {
        int ticket = Gpu.atomicAdd(tickets, 0, 1);
        long before = 0;
        while (ticket > 0 && before == 0) before = Gpu.atomicGet(sums, ticket - 1);
        Gpu.atomicSet(sums, ticket, before + (1L << 32) + ticket);
        Gpu.atomicSet(tickets, 1 + ticket, Gpu.atomicGet(tickets, 0) > ticket ? 1 : -1);
    }

    @Test
    void aBlockWaitsForTheOneWithTheTicketBefore() {
        assertThat(device.info().blocksMayWait()).isTrue();
        var tickets = own(device.upload(new int[5001]));
        var sums = own(device.upload(new long[5000]));
        device.kernel(ExchangeTest::chain).launch(Grid.blocks(5000).withBlock(1), tickets, sums);
        assertThat(sums.toLongArray())
                .isEqualTo(LongStream.range(0, 5000)
                        .map(i -> ((i + 1) << 32) + i * (i + 1) / 2)
                        .toArray());
        assertThat(IntStream.of(tickets.toIntArray()).skip(1)).containsOnly(1);
    }

    @Test
    void aFailedCheckEndsALoopThatPolls() {
        var kernel = device.kernel((int[] flags) -> {
            if (Gpu.threadIdX() == 64) Gpu.atomicSet(flags, flags[1], 1);
            else if (Gpu.threadIdX() == 0) while (Gpu.atomicGet(flags, 0) == 0) {}
        });
        assertThat(runBlock(kernel, 65, 0, 0)).containsExactly(1, 0);
        assertThatThrownBy(() -> runBlock(kernel, 65, 0, 2)).isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }

    static void matches(long[] keys, long[] peers) {
        int t = Gpu.threadIdX();
        peers[3 * t] = Gpu.match((int) keys[t]);
        if (t % 5 == 4) return;
        if (t % 3 == 0) peers[3 * t + 1] = Gpu.match(keys[t]);
        peers[3 * t + 2] = Gpu.match(keys[t]);
    }

    @Test
    void aMatchGivesTheLanesOnThePathWithTheSameValue() {
        long[] keys =
                new Random(1).longs(THREADS).map(k -> k & 0x8000000180000001L).toArray();
        int width = device.info().subgroupSize();
        long[] expected = new long[3 * THREADS];
        for (int t = 0; t < THREADS; t++) {
            for (int u = t - t % width; u < Math.min(THREADS, t - t % width + width); u++) {
                long bit = 1L << (u % width);
                boolean stay = t % 5 != 4 && u % 5 != 4 && keys[t] == keys[u];
                expected[3 * t] |= (int) keys[t] == (int) keys[u] ? bit : 0;
                expected[3 * t + 1] |= stay && t % 3 == 0 && u % 3 == 0 ? bit : 0;
                expected[3 * t + 2] |= stay ? bit : 0;
            }
        }
        var peers = own(device.upload(new long[3 * THREADS]));
        device.kernel(ExchangeTest::matches).launch(Grid.blocks(1).withBlock(THREADS), own(device.upload(keys)), peers);
        assertThat(peers.toLongArray()).isEqualTo(expected);
    }

    /** The even lanes of each four trade counts, a different number of times in each four. */
    static void trade(int[] data) {
        int[] slots = Gpu.sharedInts(128);
        int t = Gpu.threadIdX();
        for (int round = 0; t % 2 == 0 && round < t / 4 % 5; round++) {
            slots[t] = data[t] + 1000;
            Gpu.subgroupBarrier();
            data[t] = slots[t ^ 2];
            Gpu.subgroupBarrier();
        }
    }

    @Test
    void aSubgroupBarrierShowsTheWritesOfTheLanesOnThePath() {
        assertThat(runBlock(
                        device.kernel(ExchangeTest::trade),
                        THREADS,
                        IntStream.range(0, THREADS).toArray()))
                .isEqualTo(IntStream.range(0, THREADS)
                        .map(t -> t % 2 == 1 ? t : 1000 * (t / 4 % 5) + (t ^ 2 * (t / 4 % 5 % 2)))
                        .toArray());
    }

    static <T> T fromNeighbour(T value) {
        return Gpu.shuffleXor(new Held<>(value), 1).value();
    }

    static void shuffles(int[] agreed) {
        int t = Gpu.threadIdX();
        int lane = Gpu.laneId();
        Mixed own = Mixed.of(t);
        boolean[] checks = {
            Gpu.shuffle(own, 3).equals(Mixed.of(t - lane + 3)),
            Gpu.shuffleUp(own, 2).equals(Mixed.of(lane < 2 ? t : t - 2)),
            Gpu.shuffleDown(own, 1).equals(Mixed.of(lane == Gpu.subgroupSize() - 1 ? t : t + 1)),
            fromNeighbour(own).equals(Mixed.of(t ^ 1)),
            fromNeighbour(t / 2f) == (t ^ 1) / 2f,
            fromNeighbour(t % 2 == 0) == (t % 2 == 1),
            Gpu.shuffle((byte) -t, Integer.valueOf(1)) == lane - t - 1
        };
        for (boolean check : checks) agreed[t] = 10 * agreed[t] + (check ? 1 : 2);
    }

    @Test
    void recordsAreShuffledWhole() {
        assertThat(runBlock(device.kernel(ExchangeTest::shuffles), 64, new int[64]))
                .containsOnly(1111111);
    }

    @SuppressWarnings("unchecked") // The class of a Held<T>.
    static <T> T mirrored(T value) {
        var held = new Held<>(value);
        Held<T>[] slots = Gpu.sharedRecords(held.getClass(), Gpu.blockDimX());
        slots[Gpu.threadIdX()] = held;
        Gpu.barrier();
        return slots[slots.length - 1 - Gpu.threadIdX()].value();
    }

    static void mirrors(int[] agreed) {
        int t = Gpu.threadIdX();
        int other = Gpu.blockDimX() - 1 - t;
        boolean all = mirrored((short) -t) == -other;
        all &= mirrored(t / 3.0) == other / 3.0;
        all &= mirrored(Mixed.of(t)).equals(Mixed.of(other));
        agreed[t] = all && new Held<>(1).getClass() == Held.class ? 1 : 2;
    }

    @Test
    void aGenericRecordHasASharedArrayForEachType() {
        assertThat(runBlock(device.kernel(ExchangeTest::mirrors), THREADS, new int[THREADS]))
                .containsOnly(1);
    }

    record Other(int value) {}

    @Test
    @SuppressWarnings("unchecked") // The class of a Held<Number>.
    @Compiled
    void whatHoldsMoreThanNumbersIsRefused() {
        assertThatThrownBy(() -> device.kernel((int[] a) -> a[0] = fromNeighbour(a).length))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("can shuffle only a record of one class");
        assertThatThrownBy(() -> device.kernel((int[] a) -> {
                    Record either = a[0] > 0 ? new Other(1) : new Held<>(2);
                    a[0] = Gpu.shuffle(either, 1) instanceof Other ? 1 : 0;
                }))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("can shuffle only a record of one class");
        assertThatThrownBy(() -> device.kernel((int[] a) -> a[0] = mirrored(a).length))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("the elements of a shared array must be records");
        assertThatThrownBy(() -> device.kernel((int[] a) -> {
                    Held<Number>[] slots = Gpu.sharedRecords(new Held<Number>(1).getClass(), 1);
                    slots[0] = new Held<>(1f);
                }))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("array");
    }
}
