package dev.kiln.e2e.javakernels;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Lambdas and method references that are written within a kernel. */
@SuppressWarnings("BoxingComparator")
class LambdasTest extends OnDevice {
    interface Activation {
        float of(float x);
    }

    static float neuron(long i, Activation f) {
        return f.of(i * 0.75f - 2);
    }

    @Test
    void aHelperCallsEachLambdaThatItIsGiven() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at] = bits(neuron(a, x -> x > 0 ? x : x / 8));
            out[at + 1] = bits(neuron(a, x -> x * b));
            out[at + 2] = bits(neuron(b, Math::abs));
        });
    }

    static long fold(long count, LongBinaryOperator operator) {
        long result = 1;
        for (long i = 0; i < count; i++) {
            result = operator.applyAsLong(result, i);
        }
        return result;
    }

    record Sum(long step) implements LongBinaryOperator {
        @Override
        public long applyAsLong(long left, long right) {
            return left + right + step;
        }
    }

    record SumOfSums(long count) implements LongBinaryOperator {
        @Override
        public long applyAsLong(long left, long right) {
            return left + fold(count, new Sum(right));
        }
    }

    @Test
    void aHelperThatIsCalledFromWithinItsOwnOperatorIsNoRecursion() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at] = fold(a % 5, new SumOfSums(b % 7));
            out[at + 1] = fold(a % 5, (x, i) -> x + fold(b % 4, (y, j) -> y * 3 + fold(i + j, Long::sum)));
        });
    }

    static DoubleUnaryOperator derivative(DoubleUnaryOperator f) {
        return x -> (f.applyAsDouble(x + 0.125) - f.applyAsDouble(x - 0.125)) * 4;
    }

    @Test
    void aLambdaMayCaptureAnotherOfTheSameCode() {
        assertSameAsJvm((a, b, out, at) -> {
            DoubleUnaryOperator cubic = x -> x * x * x - b;
            double root = a + 1;
            for (int i = 0; i < 5; i++) {
                root -= cubic.applyAsDouble(root) / derivative(cubic).applyAsDouble(root);
            }
            out[at] = bits(root);
            out[at + 1] = bits(derivative(derivative(derivative(cubic))).applyAsDouble(root));
        });
    }

    @Test
    void aLambdaIsChosenAtRunTimeAndCarriedRoundALoop() {
        assertSameAsJvm((a, b, out, at) -> {
            LongUnaryOperator current = LongUnaryOperator.identity();
            LongUnaryOperator[] table = {x -> x + a, x -> x * b, Long::reverse};
            for (int i = 0; i < 6; i++) {
                long value = current.applyAsLong(a + i);
                out[at++] = value;
                current = value % 2 == 0 ? x -> x ^ value : table[Math.floorMod(value + b, table.length)];
            }
        });
    }

    @Test
    void theJdksFunctionsCompose() {
        assertSameAsJvm((a, b, out, at) -> {
            Function<Long, Function<Long, Long>> power = x -> y -> x << y;
            Function<Long, Integer> low = Long::intValue;
            BiFunction<Long, Long, Long> sum = Long::sum;
            LongPredicate even = x -> x % 2 == 0;
            out[at++] =
                    power.apply(a).andThen(low).compose((Integer x) -> x + b).apply(3);
            out[at++] = sum.andThen(x -> x / 2.0).apply(a, b).longValue();
            out[at++] = even.negate().and(x -> x > b).or(x -> x == 0).test(a) ? 1 : 0;
            out[at++] = UnaryOperator.<Long>identity().apply(a);
            out[at] = BinaryOperator.<Long>maxBy(Comparator.naturalOrder()).apply(a, b);
        });
    }

    static class Counter {
        long count;

        long next() {
            return ++count;
        }

        LongSupplier scaled(long factor) {
            return () -> next() * factor;
        }
    }

    static final class Skipping extends Counter {
        @Override
        long next() {
            LongSupplier plain = super::next;
            return plain.getAsLong() + plain.getAsLong();
        }
    }

    record Item(long weight, float price) {}

    static long total(long... values) {
        long total = values.length;
        for (long value : values) {
            total = 10 * total + value;
        }
        return total;
    }

    @Test
    void everyKindOfMethodReferenceWorks() {
        assertSameAsJvm((a, b, out, at) -> {
            Supplier<Counter> factory = a < b ? Counter::new : Skipping::new;
            Counter counter = factory.get();
            LongSupplier bound = counter::next;
            ToLongFunction<Counter> unbound = Counter::next;
            out[at++] = bound.getAsLong() + 10 * unbound.applyAsLong(counter);
            out[at++] = counter.scaled(b).getAsLong();
            counter = factory.get();
            out[at++] = bound.getAsLong() + 100 * counter.count;

            BiFunction<Long, Float, Item> constructor = Item::new;
            IntFunction<long[]> arrays = long[]::new;
            LongBinaryOperator spread = LambdasTest::total;
            Function<Integer, Number> widened = Long::valueOf;
            out[at++] = constructor.apply(a, 2f).weight() + arrays.apply(3).length;
            out[at++] = spread.applyAsLong(a, b) + total();
            out[at] = widened.apply((int) b).longValue();
        });
    }

    static void times(long count, IntConsumer action) {
        for (int i = 0; i < count; i++) {
            action.accept(i);
        }
    }

    @Test
    void aLambdaWritesToWhatItCaptures() {
        assertSameAsJvm((a, b, out, at) -> {
            long[] sum = {0};
            var counter = new Counter();
            times(
                    a % 6,
                    row -> times(b % 5, column -> {
                        sum[0] += row * counter.next();
                        out[at + 5 * row + column] = sum[0];
                    }));
            out[at + 40] = sum[0] + counter.count;
        });
    }

    static <T> void sort(T[] items, Comparator<? super T> order) {
        for (int i = 1; i < items.length; i++) {
            for (int j = i; j > 0 && order.compare(items[j - 1], items[j]) > 0; j--) {
                T moved = items[j];
                items[j] = items[j - 1];
                items[j - 1] = moved;
            }
        }
    }

    @Test
    void comparatorsSortRecords() {
        assertSameAsJvm((a, b, out, at) -> {
            Item[] items = {new Item(a, 1), new Item(b, -0f), new Item(3, a), new Item(b, 0), new Item(a, Float.NaN)};
            sort(items, Comparator.comparingLong(Item::weight).reversed().thenComparing(Item::price));
            for (Item item : items) {
                out[at++] = item.weight + bits(item.price);
            }
            Integer[] numbers = {(int) a, 5, (int) b};
            sort(numbers, a % 2 == 0 ? Comparator.<Integer>naturalOrder() : Comparator.<Integer>reverseOrder());
            out[at] = total(numbers[0], numbers[1], numbers[2]);
        });
    }

    @SafeVarargs
    static <T extends Comparable<T>> T largest(T first, T... rest) {
        for (T each : rest) {
            first = each.compareTo(first) > 0 ? each : first;
        }
        return first;
    }

    @Test
    void numbersPassThroughGenericVarargs() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at++] = largest(a, b, 5L);
            out[at++] = bits(largest(0.0 * -a, -0.0, 1.0 - b));
            out[at++] = largest((char) (a - 1), 'x');
            out[at] = largest((byte) b);
        });
    }

    static Optional<Item> find(long weight) {
        return weight % 3 == 0 ? Optional.empty() : Optional.of(new Item(weight, 0.5f));
    }

    @Test
    void optionalsAreValues() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at] = find(a).map(Item::weight).filter(weight -> weight > b).orElse(-1L);
            out[at + 1] = find(a).flatMap(item -> find(item.weight + b))
                    .or(() -> find(1))
                    .orElseThrow()
                    .weight();
            find(b).ifPresentOrElse(item -> out[at + 2] = item.weight, () -> out[at + 3] = 1);
            out[at + 4] = (a < b ? OptionalLong.of(a) : OptionalLong.empty()).orElseGet(() -> -b);
            out[at + 5] = find(a).equals(find(b)) ? 1 : 0;
        });
    }

    interface Marker {}

    private static int interfacesOf(Object lambda) {
        return (lambda instanceof Marker ? 1 : 0) + (lambda instanceof Serializable ? 2 : 0);
    }

    @Test
    void aLambdaHasTheInterfacesOfItsCast() {
        Object marked = (Runnable & Marker) () -> {};
        Object both = (Runnable & Marker & Serializable) () -> {};
        assertSameAsJvm((a, b, out, at) -> {
            out[at] = interfacesOf(a < b ? (Runnable & Marker) () -> {} : (Runnable) () -> {});
            out[at + 1] = interfacesOf((Runnable & Serializable) () -> {});
            out[at + 2] = interfacesOf(a < b ? marked : both);
        });
    }
}
