package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.gpu.DoubleView;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Indices, shared memory, barriers, atomics and subgroups. */
class CooperationTest extends OnDevice {
    static void indices(int[] out) {
        int at = 2 * ((Gpu.globalIdZ() * Gpu.globalSizeY() + Gpu.globalIdY()) * Gpu.globalSizeX() + Gpu.globalIdX());
        out[at] = 100 * Gpu.threadIdZ() + 10 * Gpu.threadIdY() + Gpu.threadIdX();
        out[at + 1] =
                100 * Gpu.blockIdZ() + 10 * Gpu.blockIdY() + Gpu.blockIdX() + 1000 * Gpu.gridDimZ() * Gpu.blockDimZ();
    }

    @Test
    void indicesCoverThreeDimensions() {
        var out = own(device.upload(new int[2 * 8 * 9 * 10]));
        device.kernel(CooperationTest::indices).launch(Grid.blocks(2, 3, 5).withBlock(4, 3, 2), out);
        int[] expected = IntStream.range(0, 8 * 9 * 10)
                .flatMap(i -> {
                    int x = i % 8;
                    int y = i / 8 % 9;
                    int z = i / 72;
                    return IntStream.of(
                            100 * (z % 2) + 10 * (y % 3) + x % 4, 100 * (z / 2) + 10 * (y / 3) + x / 4 + 10_000);
                })
                .toArray();
        assertThat(out.toIntArray()).isEqualTo(expected);
    }

    static void sizes(long[] out) {
        if (Gpu.globalIdX() + Gpu.globalIdY() + Gpu.globalIdZ() == 0) {
            out[0] = Gpu.gridDimX();
            out[1] = Gpu.gridDimY();
            out[2] = Gpu.blockDimY();
            out[3] = Gpu.globalSizeLongX();
            out[4] = Gpu.globalSizeZ();
        }
    }

    @Test
    void sizesAreThoseOfTheLaunch() {
        var out = own(device.upload(new long[5]));
        device.kernel(CooperationTest::sizes).launch(Grid.blocks(2, 3, 5).withBlock(4, 7, 2), out);
        assertThat(out.toLongArray()).containsExactly(2, 3, 7, 8, 10);
    }

    static void swapThroughShared(long[] out) {
        short[] shorts = Gpu.sharedShorts(2);
        char[] chars = Gpu.sharedChars(2);
        long[] longs = Gpu.sharedLongs(2);
        int t = Gpu.threadIdX();
        shorts[t] = (short) (-1 - t);
        chars[t] = (char) (-1 - t);
        longs[t] = Long.MIN_VALUE + t;
        Gpu.barrier();
        out[3 * t] = shorts[1 - t];
        out[3 * t + 1] = chars[1 - t];
        out[3 * t + 2] = longs[1 - t];
    }

    @Test
    void sharedArraysKeepTheWidthAndSignOfTheirType() {
        var out = own(device.upload(new long[6]));
        device.kernel(CooperationTest::swapThroughShared).launch(Grid.blocks(1).withBlock(2), out);
        assertThat(out.toLongArray()).containsExactly(-2, 0xfffe, Long.MIN_VALUE + 1, -1, 0xffff, Long.MIN_VALUE);
    }

    static void prefixSum(int[] data) {
        int[] sums = Gpu.sharedInts(8);
        int t = Gpu.threadIdX();
        sums[t] = data[t];
        for (int distance = 1; distance < sums.length; distance *= 2) {
            addFromLeft(sums, t, distance);
        }
        data[t] = sums[t];
    }

    private static void addFromLeft(int[] sums, int t, int distance) {
        Gpu.barrier();
        int left = t >= distance ? sums[t - distance] : 0;
        Gpu.barrier();
        sums[t] += left;
    }

    @Test
    void aBlockScansEightValuesThroughAHelperWithBarriers() {
        assertThat(runBlock(device.kernel(CooperationTest::prefixSum), 8, 3, 1, 4, 1, 5, 9, 2, 6))
                .containsExactly(3, 4, 8, 9, 14, 23, 25, 31);
    }

    static void reverse(int[] data) {
        byte[] low = Gpu.sharedBytes(256);
        double[] whole = Gpu.sharedDoubles(256);
        int t = Gpu.threadIdX();
        low[t] = (byte) data[t];
        whole[t] = data[t];
        Gpu.barrier();
        data[t] = (int) whole[255 - t] + low[255 - t];
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void valuesCrossABarrier(boolean checks) {
        var kernel =
                device.withOptions(CompileOptions.defaults().withChecks(checks)).kernel(CooperationTest::reverse);
        assertThat(runBlock(kernel, 256, IntStream.range(0, 256).toArray()))
                .isEqualTo(IntStream.range(0, 256)
                        .map(t -> 255 - t + (byte) (255 - t))
                        .toArray());
    }

    static void barrierAndAllocation(int[] data) {
        Gpu.barrier();
        data[0] = new StringBuilder().length();
    }

    @Test
    @Compiled
    void aBarrierKernelThatCannotCompileDoesNotRunElsewhere() {
        assertThatThrownBy(() -> device.kernel(CooperationTest::barrierAndAllocation))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("CooperationTest.java:");
    }

    static void race(int[] data) {
        if (Gpu.atomicCompareAndSet(data, 0, 0, Gpu.threadIdX() + 1)) {
            Gpu.atomicAdd(data, 1, 1);
            data[2] = Gpu.threadIdX() + 1;
        }
    }

    @Test
    void exactlyOneOf1024ThreadsWinsACompareAndSet() {
        int[] result = runBlock(device.kernel(CooperationTest::race), 1024, 0, 0, 0);
        assertThat(result[1]).isEqualTo(1);
        assertThat(result[0]).isPositive().isEqualTo(result[2]);
    }

    static void atomics(int[] ints, long[] longs, float[] floats, DoubleView doubles) {
        int i = Gpu.globalIdX();
        Gpu.atomicSub(ints, 0, i);
        Gpu.atomicMin(ints, 1, 50 - i);
        Gpu.atomicOr(ints, 2, 1 << (i % 8));
        Gpu.atomicAnd(ints, 3, ~(1 << (i % 8)));
        Gpu.atomicAdd(ints, 5, Gpu.atomicExchange(ints, 4, 1));
        Gpu.atomicMax(longs, 0, (long) i << 40);
        Gpu.atomicXor(longs, 1, i == 3 ? -1L : 1L);
        Gpu.atomicAdd(floats, 0, 0.5f);
        Gpu.atomicMax(floats, 1, (float) -i);
        Gpu.atomicMin(floats, 2, i == 77 ? Float.NaN : 1f);
        Gpu.fence();
        Gpu.atomicAdd(doubles, 0, 0.25);
    }

    @Test
    void atomicsCombineEveryThread() {
        var ints = own(device.upload(new int[] {0, 0, 0, -1, 0, 0}));
        var longs = own(device.upload(new long[2]));
        var floats = own(device.upload(new float[] {0, -9, 5}));
        var doubles = own(device.upload(new double[1]));
        device.kernel(CooperationTest::atomics).launch(Grid.blocks(4).withBlock(50), ints, longs, floats, doubles);
        assertThat(ints.toIntArray()).containsExactly(-199 * 100, -149, 0xff, ~0xff, 1, 199);
        assertThat(longs.toLongArray()).containsExactly(199L << 40, -2);
        assertThat(floats.toFloatArray()).containsExactly(100, 0, Float.NaN);
        assertThat(doubles.toDoubleArray()).containsExactly(50);
    }

    static void subgroup(long[] out) {
        int lane = Gpu.laneId();
        int ones = 1;
        for (int mask = Gpu.subgroupSize() / 2; mask > 0; mask /= 2) {
            ones += Gpu.shuffleXor(ones, mask);
        }
        int at = 5 * Gpu.threadIdX();
        out[at] = ones;
        out[at + 1] = Gpu.ballot(lane == 1 || lane == Gpu.subgroupSize() - 1);
        out[at + 2] = Gpu.shuffleDown(((long) lane << 32) - lane, 3);
        out[at + 3] = (long) Gpu.shuffleUp((float) lane, 2);
        out[at + 4] = (long) Gpu.shuffle((double) lane, lane + 5);
    }

    @Test
    void aNegativeDeltaIsOutOfRange() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            data[t] = 10 * Gpu.shuffleUp(t, data[t]) + Gpu.shuffleDown(t, data[t]);
        });
        assertThat(runBlock(kernel, 3, -1, -1, -1)).containsExactly(0, 11, 22);
    }

    @Test
    void subgroupsVoteAndShuffle() {
        int size = device.info().subgroupSize();
        var out = own(device.upload(new long[5 * 2 * size]));
        device.kernel(CooperationTest::subgroup).launch(Grid.blocks(1).withBlock(2 * size), out);
        long[] actual = out.toLongArray();
        for (int thread = 0; thread < 2 * size; thread++) {
            int lane = thread % size;
            long below = lane + 3 < size ? lane + 3 : lane;
            assertThat(Arrays.copyOfRange(actual, 5 * thread, 5 * thread + 5))
                    .containsExactly(
                            size,
                            2 | (1L << (size - 1)),
                            (below << 32) - below,
                            lane < 2 ? lane : lane - 2,
                            (lane + 5) % size);
        }
    }
}
