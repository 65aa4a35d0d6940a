package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Stage;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** What the JVM would throw reaches the host. Each kernel chooses a way to fail by {@code data[0]}, and has a zero after. */
class ThrowTest extends OnDevice {
    static class Account {
        int balance;

        int withdraw(int amount) {
            if (amount > balance) {
                throw new IllegalStateException("not enough: 100% \"spent\"");
            }
            return balance -= amount;
        }
    }

    record Percent(int value) {
        Percent {
            if (value < 0 || value > 100) {
                throw new IllegalArgumentException("not a percentage");
            }
        }
    }

    static RuntimeException unsupported() {
        return new UnsupportedOperationException("not yet");
    }

    static void explicit(int[] data) {
        int zero = data[1];
        data[1] = switch (data[0]) {
            case 0 -> new Account().withdraw(zero + 1);
            case 1 -> new Percent(zero - 1).value();
            case 2 -> throw new ArithmeticException("d\u00e9bord\u00e9");
            case 3 -> throw unsupported();
            case 4 -> throw zero == 0 ? new IndexOutOfBoundsException("one") : new IllegalStateException("other");
            case 5 -> throw new IllegalStateException("with no cause", null);
            case 6 -> Objects.requireNonNull(zero == 0 ? null : data, "data is needed")[0];
            case 7 -> Optional.<Integer>empty().orElseThrow(() -> new NoSuchElementException("none"));
            case 8 -> (zero == 0 ? Optional.<Integer>empty() : Optional.of(1)).orElseThrow();
            case 9 -> throw new NumberFormatException("not a digit");
            default -> new Percent(zero + 7).value();
        };
    }

    @Test
    void aThrowKeepsItsClassAndConstantMessage() {
        for (int choice = 0; choice < 10; choice++) {
            int[] data = {choice, 0};
            Throwable onJvm = catchThrowable(() -> explicit(data.clone()));
            assertThatThrownBy(() -> runBlock(device.kernel(ThrowTest::explicit), 1, data), "choice %d", choice)
                    .hasSameClassAs(onJvm)
                    .hasMessageStartingWith(onJvm.getMessage());
        }
        assertThat(runBlock(device.kernel(ThrowTest::explicit), 1, 10, 0)).containsExactly(10, 7);
    }

    static void oneThreadThrows(int[] data) {
        int t = Gpu.threadIdX();
        if (data[t] < 0) {
            throw new IllegalArgumentException("element " + t + " is " + data[t]);
        }
        Gpu.barrier();
        data[t]++;
    }

    @Test
    void aThrowNamesItsLineAndThreadEvenIfItsMessageIsComputed() {
        int[] data = new int[64];
        data[37] = -1;
        assertThatThrownBy(() -> runBlock(device.kernel(ThrowTest::oneThreadThrows), 64, data))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("ThrowTest.java:")
                .hasMessageContaining("thread (37, 0, 0)");
        assertThat(runBlock(device.kernel(ThrowTest::oneThreadThrows), 2, 4, 5)).containsExactly(5, 6);
    }

    static void nulls(int[] data) {
        boolean absent = data[1] == 0;
        Account account = absent ? null : new Account();
        int[] array = absent ? null : data;
        Integer boxed = absent ? null : 1;
        IntUnaryOperator function = absent ? null : x -> x;
        Percent[] percents = new Percent[2];
        percents[1] = new Percent(1);
        int[][] rows = new int[2][];
        rows[1] = data;
        data[1] = switch (data[0]) {
            case 0 -> account.balance;
            case 1 -> account.balance++;
            case 2 -> account.withdraw(0);
            case 3 -> array.length;
            case 4 -> array[0];
            case 5 -> boxed;
            case 6 -> function.applyAsInt(1);
            case 7 -> percents[data[1]].value();
            case 8 -> rows[data[1]][0];
            case 9 -> ((IntUnaryOperator) account::withdraw) == null ? 0 : 1;
            case 10 ->
                switch (absent ? null : Thread.State.NEW) {
                    case NEW -> 1;
                    default -> 2;
                };
            default ->
                switch (percents[data[1]]) {
                    case Percent(int value) -> value;
                };
        };
    }

    @Test
    void everyUseOfNullThrows() {
        assertThrowsAsJvm(ThrowTest::nulls, ThrowTest::nulls, 12);
    }

    static void misuse(int[] data) {
        int zero = data[1];
        Object thing = zero == 0 ? new Percent(1) : new Account();
        Object number = zero == 0 ? (Object) 1L : (Object) 1;
        int[] four = new int[4];
        Object[] percents = new Percent[1];
        switch (data[0]) {
            case 0 -> data[1] = ((Account) thing).balance;
            case 1 -> data[1] = (Integer) number;
            case 2 -> data[1] = ((int[]) (zero == 0 ? new long[1] : data))[0];
            case 3 -> percents[0] = zero == 0 ? new Account() : new Percent(2);
            case 4 -> data[1] = Objects.checkIndex(zero + 4, 4);
            case 5 -> data[1] = "abc".charAt(zero + 3);
            case 6 -> System.arraycopy(data, 0, four, zero + 3, 2);
            case 7 -> System.arraycopy(data, 0, four, 0, zero - 1);
            case 8 -> Arrays.fill(four, zero + 3, 2, 1);
            case 9 -> Arrays.fill(four, 0, zero + 5, 1);
            case 10 -> data[1] = Arrays.binarySearch(four, zero - 1, 2, 0);
            case 11 -> data[1] = Arrays.copyOfRange(four, 5, 6)[zero];
            case 12 -> data[1] = (new int[2][3])[0][zero + 3];
            case 13 -> data[1] = (new int[2][3])[zero + 2][0];
            default -> data[1] = (new Percent[2])[zero - 1].value();
        }
    }

    @Test
    void castsStoresAndRangesAreCheckedAsOnTheJvm() {
        assertThrowsAsJvm(ThrowTest::misuse, ThrowTest::misuse, 15);
    }

    private void assertThrowsAsJvm(KernelRef.Of1<int[]> kernel, Consumer<int[]> method, int choices) {
        for (int choice = 0; choice < choices; choice++) {
            int[] data = {choice, 0};
            assertThatThrownBy(() -> runBlock(device.kernel(kernel), 1, data), "choice %d", choice)
                    .hasSameClassAs(catchThrowable(() -> method.accept(data.clone())));
        }
    }

    static void validated(int[] data) {
        int t = Gpu.threadIdX();
        if (t < data.length) {
            var account = new Account();
            account.balance = 200;
            data[t] = Objects.requireNonNull(account, "no account").withdraw(new Percent(data[t] & 63).value());
        }
    }

    static void plain(int[] data) {
        int t = Gpu.threadIdX();
        if (t < data.length) {
            data[t] = 200 - (data[t] & 63);
        }
    }

    @Test
    void aThrowThatCannotBeReachedLeavesNothing() {
        String validated = optimised(ThrowTest::validated);
        assertThat(instructions(validated)).isEqualTo(instructions(optimised(ThrowTest::plain)));
    }

    private String optimised(KernelRef.Of1<int[]> kernel) {
        var text = new StringBuilder();
        var options = CompileOptions.defaults()
                .withCache(false)
                .withStageListener(Stage.OPTIMIZED, (_, _, code) -> text.append(code));
        assertThat(runBlock(device.withOptions(options).kernel(kernel), 1, 65)).containsExactly(199);
        return text.toString();
    }

    private static long instructions(String code) {
        return code.lines().filter(line -> line.startsWith("  ")).count();
    }

    static void storesAfterItsMessage(int[] data) {
        String message = "bad " + data[0];
        data[1] = 1;
        throw new IllegalStateException(message);
    }

    static void countsAfterItsMessage(int[] data) {
        String message = "bad " + data[0];
        Gpu.atomicAdd(data, 1, 1);
        throw new IllegalStateException(message);
    }

    @Test
    void aStoreIsNotSkippedWithAMessage() {
        assertStoresAndThrows(ThrowTest::storesAfterItsMessage);
        assertStoresAndThrows(ThrowTest::countsAfterItsMessage);
    }

    private void assertStoresAndThrows(KernelRef.Of1<int[]> kernel) {
        var data = own(device.upload(new int[2]));
        device.kernel(kernel).launch(Grid.blocks(1).withBlock(1), data);
        assertThatThrownBy(device::synchronize).hasMessageStartingWith(compiles() ? "bad ?" : "bad 0");
        assertThat(data.toIntArray()).containsExactly(0, 1);
    }
}
