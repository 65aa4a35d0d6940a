package dev.kiln.e2e.javakernels.random;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

/** The classes and helpers that random programs use. */
@SuppressWarnings({"ArrayRecordComponent", "EnumOrdinal", "MutablePublicArray", "ReferenceEquality"})
public final class Library {
    public static final int[] PRIMES = {2, 3, 5, 7, 11};
    public static final int[] SQUARES = {1, 4, 9};

    private Library() {}

    public record Vec(int x, float y) {
        public static final Vec UNIT = new Vec(1, 1);

        public Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y);
        }
    }

    public record Slice(int[] data, int from) {
        public int get(int index) {
            return data[from + index];
        }

        public void set(int index, int value) {
            data[from + index] = value;
        }
    }

    public record Pair<A, B>(A first, B second) {
        public Pair<B, A> swap() {
            return new Pair<>(second, first);
        }

        public <C> Pair<A, C> map(Function<B, C> function) {
            return new Pair<>(first, function.apply(second));
        }
    }

    public enum Rule implements IntBinaryOperator {
        ADD(3),
        SHIFT(-5) {
            @Override
            public int applyAsInt(int left, int right) {
                return left << right;
            }
        },
        LARGER(8) {
            @Override
            public int applyAsInt(int left, int right) {
                return Math.max(super.applyAsInt(left, 0), right);
            }

            @Override
            public Rule next() {
                return ADD;
            }
        };

        public final int weight;

        Rule(int weight) {
            this.weight = weight;
        }

        @Override
        public int applyAsInt(int left, int right) {
            return left + right + weight;
        }

        public Rule next() {
            return values()[ordinal() + 1];
        }
    }

    public static final class Cell {
        public int count;
        public long total = 1;
        public byte small;

        public Cell(int count) {
            this.count = count;
        }

        public int next() {
            small = (byte) (small + 100);
            return count++;
        }

        public int offset(int value) {
            return value + next();
        }

        public Cell add(long value) {
            total = 3 * total + value;
            return this;
        }

        public Cell copy() {
            return new Cell(count).add(total);
        }

        public void exchange(Cell other) {
            count ^= other.count;
            other.count ^= count;
            count ^= other.count;
        }
    }

    public static final class Link {
        public Cell left;
        public Cell right;
        public Cell spare;
        public int[] counts = new int[4];

        public Link(Cell left, Cell right) {
            this.left = left;
            this.right = right;
        }

        public Link flip() {
            spare = left;
            left = right;
            right = spare;
            return this;
        }

        public int step() {
            return counts[left.next() & 3] += right.count;
        }
    }

    public static final class Box<T> {
        public T value;

        public Box(T value) {
            this.value = value;
        }

        public T exchange(T next) {
            T previous = value;
            value = next;
            return previous;
        }
    }

    public abstract static class Stepper {
        public int state;

        protected Stepper(int state) {
            this.state = state;
        }

        public abstract int step(int value);

        public final int advance() {
            state = step(state + 1);
            return state;
        }
    }

    public static class Adder extends Stepper {
        private int increment = 1;

        public Adder(int state) {
            super(state);
        }

        @Override
        public int step(int value) {
            return value + increment++;
        }
    }

    public static final class Doubler extends Adder {
        public Doubler(int state) {
            super(-state);
        }

        @Override
        public int step(int value) {
            return 2 * super.step(value);
        }
    }

    public sealed interface Shape {
        int size();

        default int twice() {
            return size() + size();
        }

        default Shape scaled(int factor) {
            return switch (this) {
                case Rect(int width, int height) when width == height -> new Circle((float) width * factor);
                case Rect(int width, int height) -> new Rect(width * factor, height);
                case Moved(Vec _, Circle circle) -> circle;
                case Circle _, Tally _, Dot _ -> this;
            };
        }
    }

    public record Rect(int width, int height) implements Shape {
        @Override
        public int size() {
            return width * height;
        }
    }

    public record Circle(float radius) implements Shape {
        @Override
        public int size() {
            return (int) (3 * radius);
        }
    }

    public record Moved(Vec by, Circle circle) implements Shape {
        @Override
        public int size() {
            return by.x + circle.size();
        }
    }

    public static final class Tally implements Shape {
        public int calls;

        public Tally(int calls) {
            this.calls = calls;
        }

        @Override
        public int size() {
            return ++calls;
        }
    }

    public enum Dot implements Shape {
        SMALL,
        LARGE;

        @Override
        public int size() {
            return this == SMALL ? 1 : 50;
        }
    }

    public record Range(int first, int length) implements Iterable<Integer> {
        @Override
        public Iterator<Integer> iterator() {
            return new Iterator<>() {
                private int done;

                @Override
                public boolean hasNext() {
                    return done < length;
                }

                @Override
                public Integer next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    return first + done++;
                }
            };
        }
    }

    public static Iterator<Integer> elements(int[] values) {
        return mapping(new Range(0, values.length).iterator(), index -> values[index]);
    }

    public static Iterator<Integer> mapping(Iterator<Integer> source, IntUnaryOperator function) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return source.hasNext();
            }

            @Override
            public Integer next() {
                return function.applyAsInt(source.next());
            }
        };
    }

    public static int total(Iterator<Integer> values) {
        int total = 0;
        while (values.hasNext()) {
            total = 5 * total + values.next();
        }
        return total;
    }

    public static <T> T choose(boolean first, T one, T other) {
        return first ? one : other;
    }

    public static int scramble(int value) {
        return (value ^ value >>> 3) * 77;
    }

    public static int positive(int value) {
        if (value < 0) {
            throw new IllegalArgumentException("negative");
        }
        return value;
    }

    public static IntUnaryOperator adding(int amount) {
        return value -> value + amount;
    }

    public static int repeat(IntUnaryOperator function, int times, int value) {
        for (int i = 0; i < times; i++) {
            value = function.applyAsInt(value);
        }
        return value;
    }

    public static int fold(int[] values, IntBinaryOperator function) {
        int result = 1;
        for (int value : values) {
            result = function.applyAsInt(result, value);
        }
        return result;
    }

    public static int[] listed(int... values) {
        return values;
    }

    public static int[] mapped(int[] values, IntUnaryOperator function) {
        int[] result = new int[4];
        for (int i = 0; i < result.length; i++) {
            result[i] = function.applyAsInt(values[i]);
        }
        return result;
    }

    public static int[] reversed(int[] values) {
        return new int[] {values[3], values[2], values[1], values[0]};
    }

    public static int[] sum(int[] left, int[] right) {
        int[] sum = new int[left.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = left[i] + right[i];
        }
        return sum;
    }

    public static int[] sorted(int[] values) {
        int[] sorted = values.clone();
        for (int i = 1; i < sorted.length; i++) {
            int at = i;
            for (; at > 0 && sorted[at - 1] > values[i]; at--) {
                sorted[at] = sorted[at - 1];
            }
            sorted[at] = values[i];
        }
        return sorted;
    }

    public static int[][] outer(int factor, int[] values) {
        int[][] rows = new int[2][];
        for (int row = 0; row < rows.length; row++) {
            int scale = factor + row;
            rows[row] = mapped(values, value -> value * scale);
        }
        return rows;
    }

    public static <T> T[] filled(T[] array, T value) {
        for (int i = 0; i < array.length; i++) {
            array[i] = value;
        }
        return array;
    }

    public static Vec[] powers(Vec first) {
        Vec[] powers = new Vec[4];
        powers[0] = first;
        for (int i = 1; i < powers.length; i++) {
            powers[i] = powers[i - 1].plus(first);
        }
        return powers;
    }

    public static Cell[] counters(int first) {
        Cell[] cells = new Cell[4];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new Cell(first + i);
        }
        return cells;
    }
}
