package dev.kiln.e2e.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.KernelModule;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Functions and objects in {@code static final} fields, from the running class and from its file, against the JVM. */
@SuppressWarnings({
    "ArrayRecordComponent",
    "UnnecessaryLambda",
    "ReferenceEquality",
    "ImmutableEnumChecker",
    "FloatCast",
    "IntLongMath",
    "UnnecessaryCheckNotNull"
})
class StaticObjectsTest extends OnDevice {
    private static final long[] VALUES = {0, 1, 2, 3, -1, 7, 100, Integer.MIN_VALUE};

    private void assertBothWays(Class<?> owner, Body body) throws IOException {
        assertSameAsJvm(device.kernel(KernelModule.ofMethod(owner, "kernel", "([J[J[J)V")), body, VALUES);
        try (var file = owner.getResourceAsStream("/" + owner.getName().replace('.', '/') + ".class")) {
            var bytes = KernelModule.of("class", owner.getName(), file.readAllBytes());
            assertSameAsJvm(device.kernel(bytes.withClassLoader(owner.getClassLoader()), "kernel"), body, VALUES);
        }
    }

    static final class Functions {
        record Point(int x, long y) {
            int scaled(int by) {
                return x * by;
            }
        }

        static final int[] TABLE = {5, 6, 7, 8};
        static final IntUnaryOperator SQUARE = x -> x * x;
        static final IntBinaryOperator MAX = Math::max;
        static final IntUnaryOperator LOOKUP = i -> TABLE[i & 3];
        static final IntUnaryOperator COMPOSED = SQUARE.andThen(adding(3)).compose(LOOKUP);
        static final IntUnaryOperator BOUND = new Point(9, 1)::scaled;
        static final IntFunction<Point> MAKE = x -> new Point(x, 2);
        static final LongUnaryOperator WIDE = scaling(1L << 33, 0.5, true, (byte) -3, new long[] {4, 5});
        static final UnaryOperator<Integer> BOXED = x -> x + 1;
        static final Function<Integer, Long> GENERIC =
                BOXED.andThen(Function.<Integer>identity()).andThen(Integer::longValue);
        static final IntPredicate SMALL_AND_ODD =
                ((IntPredicate) x -> x > 5).negate().and(x -> (x & 1) == 1);
        static final Comparator<Point> ORDER =
                Comparator.comparingInt(Point::x).reversed().thenComparingLong(Point::y);
        static final DoubleUnaryOperator[] STEPS = {Math::abs, x -> x / 4, DoubleUnaryOperator.identity()};
        static final IntUnaryOperator CHAIN = chain(5);
        static final long CALLED =
                GENERIC.apply(COMPOSED.applyAsInt(1)) + MAKE.apply(4).y() + WIDE.applyAsLong(1);

        static IntUnaryOperator adding(int term) {
            return x -> x + term;
        }

        static LongUnaryOperator scaling(long factor, double share, boolean on, byte small, long[] extra) {
            return x -> on ? (long) (x * share) * factor + small + extra[(int) x & 1] : 0;
        }

        static IntUnaryOperator chain(int length) {
            IntUnaryOperator all = IntUnaryOperator.identity();
            for (int i = 0; i < length; i++) {
                all = all.andThen(adding(i)).andThen(SQUARE);
            }
            return all;
        }

        static void body(long a, long b, long[] out, int at) {
            int x = (int) a;
            out[at] = MAX.applyAsInt(SQUARE.applyAsInt(x), (int) b);
            out[at + 1] = COMPOSED.applyAsInt(x);
            out[at + 2] = BOUND.applyAsInt(x);
            out[at + 3] = WIDE.applyAsLong(b);
            out[at + 4] = GENERIC.apply(x);
            out[at + 5] = SMALL_AND_ODD.test(x) ? 1 : 0;
            out[at + 6] = ORDER.compare(MAKE.apply(x), new Point((int) b, a));
            out[at + 7] = bits(STEPS[Math.floorMod(b, STEPS.length)].applyAsDouble(x));
            out[at + 8] = CHAIN.applyAsInt(x);
            out[at + 9] = CALLED;
        }

        static void kernel(long[] a, long[] b, long[] out) {
            int i = Gpu.globalIdX();
            body(a[i], b[i], out, i * RESULTS);
        }
    }

    private static final int[] DOWNLOADED = {1};
    private static final List<int[]> ROWS = List.of(new int[] {1});

    @Test
    @Compiled
    void aTableThatIsDownloadedOrStoredThroughAListIsCopiedAgain() {
        for (int value = 2; value < 4; value++) {
            own(device.upload(new int[] {value})).copyTo(DOWNLOADED);
            ROWS.get(0)[0] = value;
            for (Kernel kernel : List.of(
                    device.kernel((int[] a) -> a[0] = DOWNLOADED[0]),
                    device.kernel((int[] a) -> a[0] = ROWS.get(0)[0]))) {
                assertThat(runBlock(kernel, 1, 0)).containsExactly(value);
                assertThat(kernel.object().warnings())
                        .singleElement()
                        .asString()
                        .contains("may write");
            }
        }
    }

    @Test
    void functions() throws IOException {
        assertBothWays(Functions.class, Functions::body);
    }

    static final class Things {
        record Pair<A, B>(A first, B second) {}

        record Filter(float[] taps, int[][] rows, String name) {}

        record Node(int value, @Nullable Node next) {
            int sum() {
                return value + (next == null ? 0 : next.value);
            }
        }

        interface Shape {
            int area(int scale);
        }

        static class Base implements Shape {
            private final int size;

            Base(int size) {
                this.size = size;
            }

            @Override
            public int area(int scale) {
                return size * scale;
            }
        }

        static final class Derived extends Base {
            private final int size;

            Derived(int size) {
                super(size + 1);
                this.size = size;
            }

            @Override
            public int area(int scale) {
                return super.area(scale) - size;
            }
        }

        static final Pair<Integer, Pair<Float, Character>> PAIR = new Pair<>(3, new Pair<>(1.5f, 'x'));
        static final Filter FILTER = new Filter(new float[] {1, 2}, new int[][] {{1}, {2, 3}}, "blur");
        static final Node LIST = new Node(1, new Node(2, null));
        static final Shape[] SHAPES = {
            new Base(2),
            new Derived(5),
            scale -> -scale,
            new Shape() {
                @Override
                public int area(int scale) {
                    return 11;
                }
            }
        };
        static final String[] NAMES = {"ab", "cde"};
        static final String JOINED = NAMES[1];
        static final Object BOX = 7L;
        static final Integer[] BOXES = {1, null};
        static final int[][] ROWS = {{4}, null};
        static final @Nullable Shape NONE = null;
        static final Optional<Integer> SOME = Optional.of(12);
        static final Object SENTINEL = new Object();
        static final Object OTHER = new Object();
        static final Base UNIT = Objects.requireNonNull(new Base(1));
        static final Base SAME = UNIT;
        static final Base EQUAL = new Base(1);
        static final int[] EMPTY = {};
        static final int[] ALSO_EMPTY = {};

        static void body(long a, long b, long[] out, int at) {
            int x = (int) a;
            int bit = (int) b & 1;
            out[at] = PAIR.first() + bits(PAIR.second().first()) + PAIR.second().second();
            out[at + 1] = bits(FILTER.taps()[bit])
                    + FILTER.rows()[bit][bit]
                    + FILTER.name().charAt(bit);
            out[at + 2] = LIST.sum() + (LIST.next().next() == null ? x : 0);
            out[at + 3] = SHAPES[(int) b & 3].area(x);
            out[at + 4] = NAMES[bit].length() + JOINED.charAt(bit);
            out[at + 5] = BOX instanceof Long number ? number : -1;
            out[at + 6] = (BOXES[bit] == null ? -1 : BOXES[bit]) + (ROWS[bit] == null ? 10 : ROWS[bit][0]);
            out[at + 7] = (NONE == null ? 1 : NONE.area(x)) + SOME.orElse(0);
            out[at + 8] = (a < b ? SENTINEL : OTHER) == SENTINEL ? 1 : 0;
            out[at + 9] = (a < b ? SAME : EQUAL) == UNIT ? 1 : 0;
            out[at + 10] = (a < b ? EMPTY : ALSO_EMPTY) == EMPTY ? 1 : 0;
        }

        static void kernel(long[] a, long[] b, long[] out) {
            int i = Gpu.globalIdX();
            body(a[i], b[i], out, i * RESULTS);
        }
    }

    @Test
    void objects() throws IOException {
        assertBothWays(Things.class, Things::body);
    }

    static final class Enums {
        enum Operator {
            ADD(Integer::sum, "+", 2, null),
            MAX(Math::max, "max", 3, new int[] {1, 2}),
            SHIFT((x, y) -> x << y, "<<", 4, new int[] {3, 4}) {
                private final int bias = Integer.bitCount(7);

                @Override
                int adjust(int x) {
                    return x + bias;
                }
            };

            final IntBinaryOperator function;
            final String symbol;
            final int size;
            final int @Nullable [] weights;
            final StringBuilder unused = new StringBuilder();

            Operator(IntBinaryOperator function, String symbol, int size, int @Nullable [] weights) {
                this.function = function;
                this.symbol = symbol;
                this.size = size;
                this.weights = weights;
            }

            int adjust(int x) {
                return x;
            }
        }

        static final Object LAST = Operator.SHIFT;

        static void body(long a, long b, long[] out, int at) {
            Operator operator = Operator.values()[Math.floorMod(b, 3)];
            out[at] = operator.adjust(operator.function.applyAsInt((int) a, (int) b));
            out[at + 1] = operator.symbol.length() + 10L * operator.size;
            out[at + 2] = operator.weights == null ? -1 : operator.weights[(int) a & 1];
            out[at + 3] = new int[Operator.MAX.size].length;
            out[at + 4] = operator == LAST ? 1 : 0;
        }

        static void kernel(long[] a, long[] b, long[] out) {
            int i = Gpu.globalIdX();
            body(a[i], b[i], out, i * RESULTS);
        }
    }

    @Test
    void enumFields() throws IOException {
        assertBothWays(Enums.class, Enums::body);
    }
}
