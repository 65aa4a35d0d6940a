package dev.kiln.e2e.javakernels;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.PrimitiveIterator;
import org.junit.jupiter.api.Test;

/** Small classes with mutable fields, as people write them. */
@SuppressWarnings({"ArrayRecordComponent", "ReferenceEquality"})
class ObjectsTest extends OnDevice {
    static final class Xorshift {
        private long state;
        private double spare;
        private boolean hasSpare;

        Xorshift(long seed) {
            state = seed == 0 ? 88172645463325252L : seed;
        }

        long nextLong() {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            return state;
        }

        double nextDouble() {
            return (nextLong() >>> 11) * 0x1p-53;
        }

        double nextGaussian() {
            if (hasSpare) {
                hasSpare = false;
                return spare;
            }
            double u;
            double v;
            double s;
            do {
                u = 2 * nextDouble() - 1;
                v = 2 * nextDouble() - 1;
                s = u * u + v * v;
            } while (s >= 1 || s == 0);
            double scale = StrictMath.sqrt(-2 * StrictMath.log(s) / s);
            spare = v * scale;
            hasSpare = true;
            return u * scale;
        }

        Xorshift split() {
            return new Xorshift(nextLong());
        }
    }

    static class Kahan {
        private float sum;
        private float lost;

        void add(float value) {
            float corrected = value - lost;
            float next = sum + corrected;
            lost = (next - sum) - corrected;
            sum = next;
        }
    }

    @Test
    void aGeneratorFeedsACompensatedSum() {
        assertSameAsJvm((a, b, out, at) -> {
            var random = new Xorshift(a);
            var total = new Kahan();
            for (int i = 0; i < b; i++) {
                total.add((float) random.nextGaussian());
                if (i % 5 == 4) {
                    random = random.split();
                }
            }
            out[at] = bits(total.sum);
            out[at + 1] = random.nextLong();
        });
    }

    static final class MinHeap {
        private final long[] keys;
        private int size;

        MinHeap(int capacity) {
            keys = new long[capacity];
        }

        boolean isFull() {
            return size == keys.length;
        }

        void push(long key) {
            int at = size++;
            for (; at > 0 && keys[(at - 1) / 2] > key; at = (at - 1) / 2) {
                keys[at] = keys[(at - 1) / 2];
            }
            keys[at] = key;
        }

        long pop() {
            if (size == 0) {
                throw new NoSuchElementException("the heap is empty");
            }
            long top = keys[0];
            long last = keys[--size];
            int at = 0;
            for (int child = 1; child < size; child = 2 * at + 1) {
                child += child + 1 < size && keys[child + 1] < keys[child] ? 1 : 0;
                if (keys[child] >= last) {
                    break;
                }
                keys[at] = keys[child];
                at = child;
            }
            keys[at] = last;
            return top;
        }
    }

    @Test
    void twoHeapsHoldArraysOfTheirOwnLengths() {
        assertSameAsJvm((a, b, out, at) -> {
            var random = new Xorshift(a);
            var few = new MinHeap(3);
            var many = new MinHeap(8);
            for (int i = 0; i < b; i++) {
                long key = random.nextLong();
                MinHeap heap = key % 3 == 0 ? few : many;
                if (heap.isFull()) {
                    out[at] ^= heap.pop();
                }
                heap.push(key);
            }
            for (MinHeap heap : new MinHeap[] {few, many}) {
                while (heap.size > 0) {
                    out[++at] = heap.pop();
                }
            }
        });
    }

    static final class Stack<T> {
        private final Object[] items = new Object[12];
        private int size;

        void push(T item) {
            items[size++] = item;
        }

        @SuppressWarnings("unchecked")
        T pop() {
            T item = (T) items[--size];
            items[size] = null;
            return item;
        }
    }

    record Interval(long from, long to) {}

    @Test
    void aGenericStackOfRecordsReplacesRecursion() {
        assertSameAsJvm((a, b, out, at) -> {
            var pending = new Stack<Interval>();
            pending.push(new Interval(a, a + b));
            while (pending.size > 0) {
                Interval next = pending.pop();
                if (next.to - next.from < 4) {
                    out[at] = 31 * out[at] + next.from * next.to;
                } else {
                    long middle = (next.from + next.to) / 2;
                    pending.push(new Interval(middle, next.to));
                    pending.push(new Interval(next.from, middle));
                }
            }
        });
    }

    abstract static class Filter {
        protected long calls = 100;
        private final long early = peek();

        /** Runs before a subclass's fields are set. */
        abstract long peek();

        protected abstract long apply(long value);

        long feed(long value) {
            calls++;
            return apply(value) + early;
        }
    }

    static class Delay extends Filter {
        long held = 5;

        @Override
        long peek() {
            return held + calls;
        }

        @Override
        protected long apply(long value) {
            long previous = held;
            held = value;
            return previous;
        }
    }

    @SuppressWarnings("HidingField")
    static final class Echo extends Delay {
        long held;

        Echo(long seed) {
            if (seed < 0) {
                throw new IllegalArgumentException("negative");
            }
            held = seed;
            super();
        }

        @Override
        protected long apply(long value) {
            return super.apply(value) + held++ + super.held;
        }
    }

    @Test
    void subclassesOverrideHideAndConstructInJavasOrder() {
        assertSameAsJvm((a, b, out, at) -> {
            Filter filter = a % 2 == 0 ? new Delay() : new Echo(b);
            for (int i = 0; i < 3; i++) {
                out[at++] = filter.feed(a + i);
            }
            out[at++] = filter.calls;
            out[at++] = ((Delay) filter).held;
            out[at++] = filter instanceof Echo echo ? echo.held : -1;
            out[at] = filter.getClass() == Delay.class ? 1 : 0;
        });
    }

    @Test
    void aLoopSwapsAndAliasesObjectsOfTwoClasses() {
        assertSameAsJvm((a, b, out, at) -> {
            Filter first = (a & 4) == 0 ? new Delay() : new Echo(b);
            Filter second = new Delay();
            Filter last = second;
            for (int i = 0; i < ((a ^ b) & 7); i++) {
                if ((b & 2) == 0) {
                    continue;
                }
                Filter swapped = first;
                first = second;
                second = swapped;
                last = first;
            }
            out[at] = last.feed(a) + 1000 * last.feed(b);
        });
    }

    static final class Bits implements Iterable<Integer> {
        private long word;

        final class Bit {
            private final int index;

            Bit(int index) {
                this.index = index;
            }

            void flip() {
                word ^= 1L << index;
            }
        }

        Bits set(long index) {
            word |= 1L << index;
            return this;
        }

        @Override
        public PrimitiveIterator.OfInt iterator() {
            return new PrimitiveIterator.OfInt() {
                private long left = word;

                @Override
                public boolean hasNext() {
                    return left != 0;
                }

                @Override
                public int nextInt() {
                    int index = Long.numberOfTrailingZeros(left);
                    left &= left - 1;
                    return index;
                }
            };
        }
    }

    static void nested(long a, long b, long[] out, int at) {
        class Writer {
            int next = at;

            void write(long value) {
                out[next++] = value + a;
            }
        }
        var writer = new Writer();
        Bits bits = new Bits().set(a).set(b).set(40);
        bits.new Bit(2).flip();
        for (int index : bits) {
            bits.new Bit(index + 1).flip();
            writer.write(index);
        }
        bits.forEach(writer::write);
    }

    @Test
    void innerAnonymousAndLocalClassesReachWhatEnclosesThem() {
        assertSameAsJvm(ObjectsTest::nested);
    }

    record Row(long[] values, int from, int length) implements Iterable<Interval> {
        @Override
        public Iterator<Interval> iterator() {
            return new Iterator<>() {
                int at = 1;

                @Override
                public boolean hasNext() {
                    return at < length;
                }

                @Override
                public Interval next() {
                    return new Interval(values[from + at - 1], values[from + at++]);
                }
            };
        }
    }

    @Test
    void aRecordHoldsABufferOrALocalArray() {
        assertSameAsJvm((a, b, out, at) -> {
            out[at + 1] = a;
            out[at + 2] = b;
            Row row = a < b ? new Row(out, at + 1, 3) : new Row(new long[] {b, 4, a, 9}, 0, 4);
            for (Interval pair : row) {
                out[at] = 7 * out[at] + pair.to - pair.from;
            }
            row.values[row.from] = -1;
        });
    }

    static final class Particle {
        long position;
        Particle partner;

        Particle(long position) {
            this.position = position;
        }
    }

    @Test
    void eachRoundOfALoopMakesADifferentObject() {
        assertSameAsJvm((a, b, out, at) -> {
            Particle best = null;
            Particle previous = new Particle(-1);
            for (int i = 0; i < b % 9; i++) {
                var current = new Particle((a + i) * 37 % 11);
                if (best == null || current.position > best.position) {
                    best = current;
                }
                previous.position += 3;
                out[at + 2 + i] = (best == previous ? 100 : 0) + (best == current ? 1000 : 0) + best.position;
                previous = current;
            }
            out[at] = Objects.isNull(best) ? -5 : best.position;
            out[at + 1] = previous.position;
        });
    }

    @Test
    void objectsReferToEachOtherAndToThemselves() {
        assertSameAsJvm((a, b, out, at) -> {
            var first = new Particle(a);
            var second = new Particle(b);
            var third = new Particle(7);
            first.partner = second;
            second.partner = a < b ? first : third;
            third.partner = a % 2 == 0 ? third : null;
            int steps = 0;
            for (Particle each = first; each != null && steps < 5; each = each.partner) {
                each.position += ++steps;
            }
            out[at] = first.position;
            out[at + 1] = second.position;
            out[at + 2] = third.position;
            out[at + 3] = first.equals(second.partner) ? steps : -steps;
        });
    }

    @Test
    void anArrayHoldsObjectsMadeInALoop() {
        assertSameAsJvm((a, b, out, at) -> {
            var swarm = new Particle[5];
            for (int i = 0; i < swarm.length; i++) {
                swarm[i] = new Particle(a * i);
            }
            swarm[(int) a % 5] = swarm[(int) b % 5];
            for (Particle each : swarm) {
                each.position += b;
            }
            for (Particle each : swarm) {
                out[at++] = each.position;
            }
        });
    }

    enum Operator {
        PLUS('+') {
            @Override
            long apply(long left, long right) {
                return left + right;
            }
        },
        TIMES('*') {
            @Override
            long apply(long left, long right) {
                return left * right;
            }
        },
        MINUS('-') {
            @Override
            long apply(long left, long right) {
                return PLUS.apply(left, -right);
            }
        };

        final char symbol;

        Operator(char symbol) {
            this.symbol = symbol;
        }

        abstract long apply(long left, long right);

        static Operator of(char symbol) {
            for (Operator each : values()) {
                if (each.symbol == symbol) {
                    return each;
                }
            }
            return null;
        }
    }

    @Test
    void anInterpreterReadsALiteralAndDispatchesOnAnEnum() {
        assertSameAsJvm((a, b, out, at) -> {
            String program = "ab+3*b-aa*+";
            var stack = new Stack<Long>();
            for (int i = 0; i < program.length(); i++) {
                char symbol = program.charAt(i);
                Operator operator = Operator.of(symbol);
                if (operator == null) {
                    stack.push(symbol == 'a' ? a : symbol == 'b' ? b : symbol - '0');
                } else {
                    long right = stack.pop();
                    stack.push(operator.apply(stack.pop(), right));
                }
            }
            out[at] = stack.pop();
        });
    }

    enum Mixed {
        PLAIN,
        WITH_BODY {}
    }

    @Test
    @SuppressWarnings("GetClassOnEnum")
    void aConstantWithABodyHasItsOwnClass() {
        assertSameAsJvm(
                (a, b, out, at) -> out[at] = (a < b ? Mixed.PLAIN : Mixed.WITH_BODY).getClass() == Mixed.class ? 1 : 0);
    }
}
