package dev.kiln.conformance;

import static dev.kiln.target.ElementType.F32;
import static dev.kiln.target.ElementType.F64;
import static dev.kiln.target.ElementType.I32;
import static dev.kiln.target.ElementType.I64;
import static dev.kiln.target.PortableOperation.ATOMICS;
import static dev.kiln.target.PortableOperation.BARRIER;
import static dev.kiln.target.PortableOperation.DYNAMIC_SHARED_MEMORY;
import static dev.kiln.target.PortableOperation.MATH;
import static dev.kiln.target.PortableOperation.SHARED_MEMORY;
import static dev.kiln.target.PortableOperation.SUBGROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.DeviceModule;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Grids, barriers, shared memory, subgroups, atomics, math, globals and faults. */
abstract class ExecutionCases extends DeviceCases {
    private static final String THREADS = "threads.ll";

    ExecutionCases(DeviceContractTest contract) {
        super(contract);
    }

    @Test
    void coversAnyNumberOfItemsAndNoMore() {
        for (int n : new int[] {0, 1, 7, 13, 1000}) {
            Buffer to = zeros(I32, 1024);
            kernel("add").launch(Grid.cover(n), zeros(I32, 1024).fill(1), to, n);
            assertThat(to.toIntArray())
                    .isEqualTo(IntStream.range(0, 1024).map(i -> i < n ? 1 : 0).toArray());
        }
    }

    @Test
    void theSuggestedBlockSizeCanBeLaunched() {
        Kernel add = kernel("add");
        int block = add.suggestBlockSize(0);
        assertThat(block).isBetween(1, add.maxThreadsPerBlock());
        Buffer to = zeros(I32, 5000).fill(4);
        add.launch(Grid.cover(5000).withBlock(block), to, to, 5000);
        assertThat(to.toIntArray()).containsOnly(8);
    }

    @Test
    void numbersThreadsInThreeDimensions() {
        Buffer out = zeros(I32, 10 * 9 * 8);
        kernel(THREADS, "coordinates").launch(Grid.blocks(2, 3, 4).withBlock(5, 3, 2), out);
        assertThat(out.toIntArray())
                .isEqualTo(IntStream.range(0, 720)
                        .map(i -> i % 10 + 100 * (i / 10 % 9) + 10_000 * (i / 90) + 8_000_000)
                        .toArray());
    }

    @Test
    void barriersHoldInALoopAndInACalledFunction() {
        needs(BARRIER, SHARED_MEMORY);
        for (int block : new int[] {8, 100, 256}) {
            int[] values = new Random(block).ints(7L * block, -50, 50).toArray();
            Buffer data = ints(values);
            kernel(THREADS, "scan").launch(Grid.blocks(7).withBlock(block), data);
            for (int i = 0; i < values.length; i++) {
                values[i] += i % block == 0 ? 0 : values[i - 1];
            }
            assertThat(data.toIntArray()).isEqualTo(values);
        }
    }

    @Test
    void dynamicSharedMemoryGoesUpToTheDevicesLimit() {
        needs(BARRIER, DYNAMIC_SHARED_MEMORY);
        Kernel reverse = kernel(THREADS, "reverse");
        int most = device().info().maxSharedBytes();
        for (int bytes : new int[] {1024, Math.min(most, 64 << 10), most / 1024 * 1024 - 1024}) {
            int n = bytes / Integer.BYTES;
            Buffer data = ints(IntStream.range(0, n).toArray());
            reverse.launch(ONE.withBlock(256).withSharedBytes(bytes), data, n);
            assertThat(data.toIntArray())
                    .isEqualTo(IntStream.range(0, n).map(i -> n - 1 - i).toArray());
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> reverse.launch(ONE.withSharedBytes(most + 1), ints(0), 1));
    }

    @Test
    void subgroupsShuffleAndVote() {
        needs(SUBGROUP);
        int size = device().info().subgroupSize();
        Buffer out = zeros(I32, 128 * 8);
        kernel(THREADS, "subgroups").launch(ONE.withBlock(128), out);
        int[] results = out.toIntArray();
        for (int t = 0; t < 128; t++) {
            int lane = t % size;
            long ballot = 0;
            for (int other = 0; other < size; other++) {
                ballot |= (t - lane + other) % 3 == 0 ? 1L << other : 0;
            }
            int up = lane >= 2 ? t - 2 : t;
            int down = lane + 3 < size ? t + 3 : t;
            assertThat(Arrays.copyOfRange(results, 8 * t, 8 * t + 8))
                    .as("thread %d", t)
                    .containsExactly(lane, size, (int) ballot, (int) (ballot >>> 32), t - lane + 5, up, down, t ^ 9);
        }
    }

    @Test
    void atomicsLoseNoUpdateAndOneThreadWinsARace() {
        needs(ATOMICS);
        Buffer ints = zeros(I32, 4);
        Buffer sum = zeros(F32, 1);
        Buffer wide = zeros(I64, 1);
        kernel(THREADS, "atomics").launch(Grid.blocks(400).withBlock(256), ints, sum, wide);
        assertThat(ints.toIntArray()).containsExactly(102_400, 255, 1, 1);
        assertThat(sum.toFloatArray()).containsExactly(102_400f);
        assertThat(wide.toLongArray()).containsExactly(102_400L << 32);
    }

    @Test
    void divideAndRootAreExactAndOtherMathIsClose() {
        needs(MATH);
        float[] floats = new float[64];
        double[] doubles = new double[64];
        for (int i = 0; i < 64; i++) {
            floats[i] = 0.05f + i / 7f;
            doubles[i] = floats[i];
        }
        Buffer out32 = zeros(F32, 64 * 7);
        Buffer out64 = zeros(F64, 64 * 7);
        kernel("math.ll", "math_f32").launch(ONE.withBlock(64), keep(device().upload(floats)), out32);
        kernel("math.ll", "math_f64").launch(ONE.withBlock(64), keep(device().upload(doubles)), out64);
        float[] single = out32.toFloatArray();
        double[] twice = out64.toDoubleArray();
        for (int i = 0; i < single.length; i++) {
            double x = doubles[i / 7];
            double exact = new double[] {
                        3 / x, Math.sqrt(x), Math.sin(x), Math.exp(x), Math.log(x), Math.tanh(x), Math.pow(x, x)
                    }
                    [i % 7];
            int ulps = i % 7 < 2 ? 0 : 16;
            assertThat(single[i])
                    .as("function %d of %s", i % 7, x)
                    .isCloseTo((float) exact, within(ulps * Math.ulp((float) exact)));
            assertThat(twice[i]).as("function %d of %s", i % 7, x).isCloseTo(exact, within(ulps * Math.ulp(exact)));
        }
    }

    @Test
    void eachLoadHasGlobalsThatBothSidesSee() {
        try (DeviceModule first = device().load(binary("globals.ll"));
                DeviceModule second = device().load(binary("globals.ll"))) {
            if (!device().info().exposesGlobals()) {
                assertThatThrownBy(() -> first.global("table", I32)).hasMessageContainingAll("table", "buffer");
                return;
            }
            Buffer table = first.global("table", I32);
            first.kernel("accumulate").launch(ONE);
            assertThat(table.toIntArray()).containsExactly(12, 7);
            table.copyFrom(new int[] {100, 1});
            first.kernel("accumulate").launch(ONE);
            assertThat(table.toIntArray()).containsExactly(101, 1);
            assertThat(second.global("table", I32).toIntArray()).containsExactly(5, 7);
            assertThatThrownBy(() -> first.global("absent", I32)).hasMessageContaining("absent");
        }
    }

    @Test
    void aFailedCheckSurfacesAtTheNextWaitAndTheDeviceGoesOn() {
        Buffer out = zeros(I32, 4);
        checked().launch(Grid.cover(1000), out, 9L);
        assertThatThrownBy(out::toIntArray)
                .isInstanceOf(ArrayIndexOutOfBoundsException.class)
                .hasMessageContainingAll("Index 9 out of bounds for length 4", "Checked.java:17");
        checked().launch(ONE, out, 2L);
        assertThat(out.toIntArray()).containsExactly(0, 0, 1, 0);
    }
}
