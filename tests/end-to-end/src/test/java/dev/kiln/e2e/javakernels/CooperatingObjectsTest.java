package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Barriers, subgroup operations and atomics keep their meaning within lambdas and the methods of objects. */
class CooperatingObjectsTest extends OnDevice {
    private static final int THREADS = 128;
    private static final int[] INPUT =
            IntStream.range(0, THREADS).map(t -> t * 37 % 101).toArray();

    static final class Scan {
        private final int[] shared;
        private final IntBinaryOperator operator;
        private int barriers;

        Scan(int[] shared, IntBinaryOperator operator) {
            this.shared = shared;
            this.operator = operator;
        }

        private void together(Runnable action) {
            Gpu.barrier();
            action.run();
            Gpu.barrier();
            barriers += 2;
        }

        int inclusive(int value) {
            int t = Gpu.threadIdX();
            together(() -> shared[t] = value);
            for (int distance = 1; distance < shared.length; distance *= 2) {
                int next = t < distance ? shared[t] : operator.applyAsInt(shared[t - distance], shared[t]);
                together(() -> shared[t] = next);
            }
            return shared[t];
        }
    }

    @Test
    void anObjectScansABlockThroughItsSharedArray() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            var sums = new Scan(Gpu.sharedInts(THREADS), Integer::sum);
            int peak = new Scan(Gpu.sharedInts(THREADS), Math::max).inclusive(data[t]);
            data[t] = sums.inclusive(peak) + sums.barriers;
        });
        int[] expected = INPUT.clone();
        Arrays.parallelPrefix(expected, Math::max);
        Arrays.parallelPrefix(expected, Integer::sum);
        Arrays.setAll(expected, t -> expected[t] + 16);
        assertThat(runBlock(kernel, THREADS, INPUT)).isEqualTo(expected);
    }

    record Best(int value, int thread) {
        Best from(int mask) {
            return new Best(Gpu.shuffleXor(value, mask), Gpu.shuffleXor(thread, mask));
        }
    }

    interface Exchange<T> {
        T with(T own, int mask);
    }

    static <T> T butterfly(T value, Exchange<T> exchange, BinaryOperator<T> operator) {
        for (int mask = Gpu.subgroupSize() / 2; mask > 0; mask /= 2) {
            value = operator.apply(value, exchange.with(value, mask));
        }
        return value;
    }

    @Test
    void aGenericReductionShufflesRecords() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            data[t] = butterfly(new Best(data[t], t), Best::from, (x, y) -> x.value > y.value ? x : y)
                    .thread();
        });
        assertThat(runBlock(kernel, THREADS, INPUT))
                .isEqualTo(each(t -> lanesOf(t).reduce(t, (x, y) -> INPUT[x] > INPUT[y] ? x : y)));
    }

    static int lanes() {
        return Long.bitCount(Gpu.ballot(true));
    }

    sealed interface Voter {
        int vote();
    }

    record Plain() implements Voter {
        @Override
        public int vote() {
            return lanes();
        }
    }

    record Weighted(int weight) implements Voter {
        @Override
        public int vote() {
            return weight * lanes();
        }
    }

    @Test
    void lanesPartByTheMethodThatTheyCallAndMeetAfterIt() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            int own = data[t];
            Voter voter = own % 3 == 0 ? new Plain() : new Weighted(own);
            IntSupplier counter = own % 2 == 0 ? () -> lanes() : () -> -lanes();
            data[t] = voter.vote() + 10_000 * counter.getAsInt() + 1_000_000 * lanes();
        });
        assertThat(runBlock(kernel, THREADS, INPUT)).isEqualTo(each(t -> {
            int own = INPUT[t];
            int vote = own % 3 == 0 ? count(t, v -> v % 3 == 0) : own * count(t, v -> v % 3 != 0);
            int counted = (own % 2 == 0 ? 1 : -1) * count(t, v -> v % 2 == own % 2);
            return vote + 10_000 * counted + 1_000_000 * count(t, _ -> true);
        }));
    }

    static class Member {
        int seen;

        void attend() {
            seen += lanes();
        }
    }

    static final class Guest extends Member {}

    @Test
    void lanesStayTogetherInOneMethodWhateverItsReceiver() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            var first = new Member();
            var second = new Member();
            var guest = new Guest();
            (data[t] % 2 == 0 ? first : second).attend();
            (data[t] % 3 == 0 ? first : guest).attend();
            data[t] = first.seen + second.seen + guest.seen;
        });
        assertThat(runBlock(kernel, THREADS, INPUT))
                .containsOnly(2 * device.info().subgroupSize());
    }

    @Test
    void everyThreadReachesABarrierInAMethodOfAnObjectThatItChose() {
        var kernel = device.kernel((int[] data) -> {
            int t = Gpu.threadIdX();
            var one = new Scan(Gpu.sharedInts(THREADS), Integer::sum);
            var other = new Scan(one.shared, (x, y) -> y + x);
            data[t] = (t % 2 == 0 ? one : other).inclusive(data[t]);
        });
        int[] expected = INPUT.clone();
        Arrays.parallelPrefix(expected, Integer::sum);
        assertThat(runBlock(kernel, THREADS, INPUT)).isEqualTo(expected);
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Lock(int[] words, int index) {
        void holding(Runnable action) {
            while (!Gpu.atomicCompareAndSet(words, index, 0, 1)) {}
            Gpu.fence();
            action.run();
            Gpu.fence();
            Gpu.atomicExchange(words, index, 0);
        }
    }

    @Test
    void aLockRunsALambda() {
        var kernel = device.kernel((int[] data) -> new Lock(data, 0).holding(() -> data[1] += 2));
        assertThat(runBlock(kernel, THREADS, 0, 0)).containsExactly(0, 2 * THREADS);
    }

    private static int[] each(IntUnaryOperator result) {
        return IntStream.range(0, THREADS).map(result).toArray();
    }

    private IntStream lanesOf(int thread) {
        int size = device.info().subgroupSize();
        return IntStream.range(0, THREADS).filter(other -> other / size == thread / size);
    }

    private int count(int thread, IntPredicate value) {
        return (int) lanesOf(thread).filter(other -> value.test(INPUT[other])).count();
    }
}
