package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends OnDevice {
    private static void store(int[] data, int index) {
        data[index] = 7;
    }

    static void storeFromOneThread(int[] data, int index) {
        if (Gpu.globalIdX() == 70) {
            store(data, index);
            data[0] = 9;
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, -1, Integer.MIN_VALUE})
    void anIndexOutOfBoundsTouchesNothingAndNamesItsLineAndThread(int index) {
        var whole = own(device.upload(new int[6]));
        var kernel = device.kernel(FaultsTest::storeFromOneThread);
        kernel.launch(Grid.blocks(2).withBlock(64), whole.slice(1, 4), index);
        Throwable onDevice = catchThrowable(device::synchronize);
        Throwable onJvm = catchThrowable(() -> store(new int[4], index));
        assertThat(onDevice)
                .hasSameClassAs(onJvm)
                .hasMessageStartingWith(onJvm.getMessage())
                .hasMessageContaining("thread (6, 0, 0) of block (1, 0, 0)");
        assertThat(onDevice.getStackTrace()[0].toString()).isEqualTo(onJvm.getStackTrace()[0].toString());
        assertThat(whole.toIntArray()).containsOnly(0);

        kernel.launch(Grid.blocks(2).withBlock(64), whole, 5);
        assertThat(whole.toIntArray()).containsExactly(9, 0, 0, 0, 0, 7);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, -1, Integer.MIN_VALUE})
    void eachArrayChecksASharedIndex(int index) {
        device.kernel((int[] from, int[] to) -> to[index] = from[index])
                .launch(Grid.blocks(1).withBlock(1), own(device.upload(new int[4])), own(device.upload(new int[2])));
        assertThatThrownBy(device::synchronize)
                .hasMessageStartingWith("Index " + index + " out of bounds for length " + (index < 0 ? 4 : 2));
    }

    static void choose(int[] data) {
        int zero = data[1];
        data[1] = switch (data[0]) {
            case 0 -> 5 / zero;
            case 1 -> (int) (5L % zero);
            case 2 -> Math.floorMod(5, zero);
            case 3 -> Math.addExact(Integer.MAX_VALUE, zero + 1);
            case 4 -> (new int[2])[zero + 2];
            case 5 -> Gpu.sharedInts(3)[zero + 3];
            case 6 -> Gpu.atomicAdd(data, zero + 2, 1);
            default -> {
                assert zero > 0 : "it is " + zero;
                yield 1;
            }
        };
    }

    @Test
    void eachCheckThrowsWhatJavaWould() {
        Class<?> arithmetic = ArithmeticException.class;
        Class<?> index = ArrayIndexOutOfBoundsException.class;
        Class<?>[] expected = {arithmetic, arithmetic, arithmetic, arithmetic, index, index, index, AssertionError.class
        };
        for (int choice = 0; choice < expected.length; choice++) {
            int[] data = {choice, 0};
            assertThatThrownBy(() -> runBlock(device.kernel(FaultsTest::choose), 1, data))
                    .isInstanceOf(expected[choice])
                    .hasMessageContaining("FaultsTest.java:");
        }
    }

    static void explain(int[] data) {
        assert data[0] != 0 : "a|b must be\nset";
        data[0] = data[0] == 1 ? Math.clamp(5L, data[0], 0) : (int) Math.multiplyExact(Long.MAX_VALUE, data[0]);
    }

    @Test
    void aConstantMessageAndTheClassOfTheExceptionAreKept() {
        var kernel = device.kernel(FaultsTest::explain);
        assertThatThrownBy(() -> runBlock(kernel, 1, 0))
                .isInstanceOf(AssertionError.class)
                .hasMessageFindingMatch("a\\|b must be\\sset at FaultsTest.java:");
        assertThatThrownBy(() -> runBlock(kernel, 1, 1))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("FaultsTest.java:");
        assertThatThrownBy(() -> runBlock(kernel, 1, 2))
                .isInstanceOf(ArithmeticException.class)
                .hasMessageStartingWith("long overflow at ");
    }

    @Test
    @Compiled
    void withoutChecksAnAssertionIsSkippedAndADivisionDoesNotTrap() {
        var kernel =
                device.withOptions(CompileOptions.defaults().withChecks(false)).kernel(FaultsTest::choose);
        assertThat(runBlock(kernel, 1, 7, 0)).containsExactly(7, 1);
        assertThat(runBlock(kernel, 1, 0, 0)).hasSize(2).startsWith(0);
    }

    @Test
    void aViewChecksAllOfALongIndex() {
        device.kernel((IntView view, Long index) -> view.set(index, 1))
                .launch(Grid.blocks(1).withBlock(1), own(device.upload(new int[3])), 1L << 32);
        assertThatThrownBy(device::synchronize).hasMessageContaining("Index 4294967296 out of bounds for length 3");
    }

    static void failBeforeMeeting(int[] data) {
        int t = Gpu.threadIdX();
        int value = data[t == 5 ? -1 : t];
        for (int round = 0; round < 4; round++) {
            Gpu.barrier();
            value += Gpu.shuffleXor(value, 1);
        }
        data[t] = value + 1;
    }

    static void waitForTheFailedThread(int[] data) {
        boolean[] done = Gpu.sharedBooleans(1);
        done[0] = false;
        Gpu.barrier();
        if (Gpu.threadIdX() == 0) {
            done[0] = data[data.length] == 0;
        }
        do {
            Gpu.barrier();
        } while (!done[0]);
    }

    static void failHoldingALock(int[] data) {
        for (boolean finished = false; !finished; ) {
            if (Gpu.atomicCompareAndSet(data, 0, 0, 1)) {
                data[data.length]++;
                Gpu.atomicExchange(data, 0, 0);
                finished = true;
            }
        }
    }

    @Test
    void noThreadWaitsForEverForOneThatFailed() {
        for (var kernel : List.of(
                device.kernel(FaultsTest::failBeforeMeeting),
                device.kernel(FaultsTest::waitForTheFailedThread),
                device.kernel(FaultsTest::failHoldingALock))) {
            assertThatThrownBy(() -> runBlock(kernel, 96, new int[96]))
                    .isInstanceOf(ArrayIndexOutOfBoundsException.class);
        }
    }
}
