package dev.kiln.e2e.javakernels;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.Half;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.IntView2D;
import dev.kiln.gpu.KernelRef;
import dev.kiln.gpu.RecordView;
import dev.kiln.gpu.RecordView2D;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.Launch;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lambdas and objects that a kernel captures, or that a launch passes. The oracle is the same object on the JVM. */
class HostObjectsTest extends OnDevice {
    private static final int[] DATA = {0, 1, -1, 7, 100, -12345, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final Grid GRID = Grid.blocks(1).withBlock(DATA.length);

    sealed interface Expr extends IntUnaryOperator {}

    record Input() implements Expr {
        @Override
        public int applyAsInt(int x) {
            return x;
        }
    }

    record Literal(int value) implements Expr {
        @Override
        public int applyAsInt(int x) {
            return value;
        }
    }

    record Binary(Op op, Expr left, Expr right) implements Expr {
        @Override
        public int applyAsInt(int x) {
            return op.of(left.applyAsInt(x), right.applyAsInt(x));
        }
    }

    enum Op {
        ADD,
        MUL,
        XOR;

        int of(int a, int b) {
            return this == ADD ? a + b : this == MUL ? a * b : a ^ b;
        }
    }

    record Pair<A, B>(A first, B second) {}

    record Point(byte x, long y) {}

    record Maybe(Point point, Op op) {}

    record Layer(IntView weights, IntView out, int bias, IntUnaryOperator activation) {
        void forward(int[] x) {
            int i = Gpu.globalIdX();
            out.set(i, activation.applyAsInt(weights.get(i) * x[i] + bias));
        }

        KernelRef.Of0 clear() {
            return () -> out.set(Gpu.globalIdX(), bias);
        }
    }

    abstract static class Shift {
        final short by;

        Shift(int by) {
            this.by = (short) by;
        }

        abstract void run(int[] data);
    }

    static final class Left extends Shift {
        private final char fill;

        Left(int by, char fill) {
            super(by);
            this.fill = fill;
        }

        @Override
        void run(int[] data) {
            data[Gpu.globalIdX()] = data[Gpu.globalIdX()] << by | fill;
        }
    }

    static final class Counter implements IntUnaryOperator {
        private int count;

        @Override
        public int applyAsInt(int x) {
            return count++;
        }
    }

    static void map(IntUnaryOperator f, int[] data) {
        data[Gpu.globalIdX()] = f.applyAsInt(data[Gpu.globalIdX()]);
    }

    static <T extends Pair<Integer, Function<Integer, Long>>> void generic(int offset, T pair, int[] data) {
        int i = Gpu.globalIdX();
        data[i] = offset + pair.first() + pair.second().apply(data[i]).intValue();
    }

    static void maybe(Maybe value, int[] data) {
        data[0] = (value.point() == null ? -1 : value.point().x()) + (value.op() == null ? 10 : 20);
    }

    private static int[] onJvm(IntUnaryOperator f) {
        return IntStream.of(DATA).map(f).toArray();
    }

    /** Checks a function both captured and passed. */
    private void assertMaps(IntUnaryOperator f) {
        assertThat(runBlock(device.kernel((int[] data) -> map(f, data)), DATA.length, DATA))
                .isEqualTo(onJvm(f));
        Buffer data = own(device.upload(DATA));
        device.kernel(HostObjectsTest::map).launch(GRID, f, data);
        assertThat(data.toIntArray()).isEqualTo(onJvm(f));
    }

    private static IntUnaryOperator times(int factor) {
        return x -> factor * x;
    }

    private static Expr tree(Random random, int depth) {
        if (depth == 0 || random.nextInt(5) == 0) {
            return random.nextBoolean() ? new Input() : new Literal(random.nextInt());
        }
        return new Binary(Op.values()[random.nextInt(3)], tree(random, depth - 1), tree(random, depth - 1));
    }

    @Test
    void lambdasAndMethodReferences() {
        assertMaps(times(3));
        assertMaps(Integer::bitCount);
        assertMaps(Integer.valueOf(9)::compareTo);
        BiFunction<Integer, Long, Pair<Integer, Long>> make = Pair::new;
        Function<Pair<Integer, Long>, Integer> first = Pair::first;
        assertMaps(x -> first.apply(make.apply(x + 1, 0L)));
    }

    @Test
    void theJdksCompositions() {
        assertMaps(times(3).andThen(Math::abs).compose(times(-7)).andThen(IntUnaryOperator.identity()));
        IntPredicate odd = x -> (x & 1) != 0;
        IntPredicate test = odd.negate().or(x -> x < 0);
        Function<Integer, Double> half = x -> x / 2.0;
        Function<Integer, Integer> round = half.andThen(Double::intValue);
        assertMaps(x -> test.test(x) ? round.apply(x) : x);
    }

    @Test
    void treesThatAreBuiltAtRunTime() {
        var random = new Random(15);
        for (int depth = 1; depth <= 6; depth++) {
            assertMaps(tree(random, depth));
        }
    }

    @Test
    void arraysAndListsOfLambdas() {
        IntUnaryOperator[] steps = {times(3), Math::abs, new Literal(4)};
        assertMaps(x -> steps[x & 1].applyAsInt(steps[2].applyAsInt(x) + x));
        for (List<IntUnaryOperator> list :
                List.of(List.of(times(5)), List.of(steps).reversed(), List.of(steps))) {
            List<IntUnaryOperator> copy = List.copyOf(list);
            assertMaps(x -> {
                int sum = 0;
                for (IntUnaryOperator step : copy) {
                    sum = 31 * sum + step.applyAsInt(x);
                }
                return sum + copy.size();
            });
        }
    }

    @Test
    @Compiled
    void aKernelCannotStoreToAnArrayOnTheHost() {
        Point[] points = {new Point((byte) 1, 2)};
        assertThatThrownBy(() -> device.kernel(() -> points[0] = new Point((byte) 3, Gpu.globalIdX())))
                .isInstanceOf(CompileException.class);
    }

    @Test
    void newNumbersNeedNoNewCode() {
        Kernel map = device.kernel(HostObjectsTest::map);
        Buffer data = own(device.upload(DATA));
        Launch launch = map.prepare(GRID, times(2), data);
        Kernel first = launch.kernel();

        assertThat(launch.set(0, times(5)).kernel().object()).isSameAs(first.object());
        assertThat(device.kernel(HostObjectsTest::map)
                        .prepare(GRID, times(9), data)
                        .kernel()
                        .object())
                .isSameAs(first.object());
        launch.launch();
        assertThat(data.toIntArray()).isEqualTo(onJvm(times(5)));
        assertThatIllegalStateException().isThrownBy(map::signature).withMessageContaining("prepare");
    }

    @Test
    void aPreparedLaunchTakesAnotherShapeAndKeepsTheRest() {
        Buffer data = own(device.upload(DATA));
        long big = 1L << 33;
        Function<Integer, Long> plain = Long::valueOf;
        Function<Integer, Long> shifted = x -> (x + big) / 3;
        Launch launch = device.<Integer, Pair<Integer, Function<Integer, Long>>, int[]>kernel(HostObjectsTest::generic)
                .prepare(GRID, 1, new Pair<>(2, plain), data);

        launch.setInt(0, 10).set(1, new Pair<>(20, shifted));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.set(1, "text"))
                .withMessageContaining("has the type Pair");
        assertThatIllegalArgumentException().isThrownBy(() -> launch.setInt(1, 0));
        assertThatIllegalArgumentException().isThrownBy(() -> launch.set(2, 1f)).withMessageContaining("argument 2");
        launch.launch();
        assertThat(data.toIntArray()).isEqualTo(onJvm(x -> 30 + shifted.apply(x).intValue()));
    }

    @Test
    @Compiled
    void aPreparedLaunchOfObjectsAllocatesNothing() {
        Buffer data = own(device.upload(DATA));
        IntView view = data.ints();
        Launch launch = device.kernel((IntUnaryOperator f, Integer x, IntView out) -> out.set(0, f.applyAsInt(x)))
                .prepare(Grid.blocks(1), times(2), 0, data);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 20 && least > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 100; i++) {
                launch.setInt(1, i).set(2, i % 2 == 0 ? data : view).launch();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
        assertThat(view.get(0)).isEqualTo(2 * 99);
    }

    @Test
    void nullWhereARecordOrALambdaCouldBe() {
        Buffer out = own(device.upload(new int[1]));
        Launch launch = device.kernel(HostObjectsTest::maybe).prepare(Grid.blocks(1), new Maybe(null, null), out);
        var point = new Point((byte) -5, 0);
        for (Maybe value : List.of(new Maybe(point, Op.ADD), new Maybe(null, Op.ADD), new Maybe(point, null))) {
            int[] expected = new int[1];
            maybe(value, expected);
            launch.set(0, value).launch();
            assertThat(out.toIntArray()).isEqualTo(expected);
        }
        for (IntUnaryOperator optional : new IntUnaryOperator[] {null, times(2)}) {
            assertThat(runBlock(device.kernel((int[] a) -> a[0] = optional == null ? 1 : optional.applyAsInt(4)), 1, 0))
                    .containsExactly(optional == null ? 1 : 8);
        }
    }

    @Test
    void aMethodOfARecordThatHoldsViews() throws NoSuchMethodException {
        Buffer out = own(device.upload(new int[DATA.length]));
        Buffer x = own(device.upload(DATA));
        var layer = new Layer(own(device.upload(DATA)).ints(), out.ints(), 3, Math::abs);
        int[] expected = onJvm(v -> Math.abs(v * v + 3));

        Kernel bound = device.kernel(layer::forward);
        bound.launch(GRID, x);
        assertThat(out.toIntArray()).isEqualTo(expected);
        assertReadOnly(bound.signature().parameters().subList(0, 2), true, false);
        for (Kernel unbound : List.of(
                device.kernel(Layer::forward), device.kernel(Layer.class.getDeclaredMethod("forward", int[].class)))) {
            device.kernel(layer.clear()).launch(GRID);
            assertThat(out.toIntArray()).containsOnly(3);
            unbound.launch(GRID, layer, x);
            assertThat(out.toIntArray()).isEqualTo(expected);
        }
    }

    @Test
    void aFixedRecordKeepsItsViews() {
        Buffer out = own(device.upload(new int[DATA.length]));
        var layer = new Layer(own(device.upload(DATA)).ints(), out.ints(), 3, times(2));
        int scale = DATA.length;
        device.withConstant(1, layer)
                .kernel((int[] x, Layer fixed) -> {
                    x[Gpu.globalIdX()] = scale;
                    fixed.forward(x);
                })
                .launch(GRID, own(device.upload(DATA)));
        assertThat(out.toIntArray()).isEqualTo(onJvm(v -> 2 * (v * scale + 3)));
    }

    @Test
    void theObjectsOwnClassSaysWhichMethodRuns() {
        Shift shift = new Left(4, '\u8001');
        assertThat(runBlock(device.kernel(shift::run), DATA.length, DATA)).isEqualTo(onJvm(x -> x << 4 | 0x8001));
        assertThat(runBlock(device.kernel(anonymous(shift)), DATA.length, DATA)).isEqualTo(onJvm(x -> x << 4 | 0x8001));
    }

    private static KernelRef.Of1<int[]> anonymous(Shift shift) {
        return new KernelRef.Of1<>() {
            @Override
            public void invoke(int[] data) {
                shift.run(data);
            }
        };
    }

    @Test
    void aReferenceToALambdasMethodRunsThatLambda() {
        IntView out = own(device.upload(new int[1])).ints();
        IntConsumer store = x -> out.set(0, x);
        device.kernel(store::accept).launch(Grid.blocks(1), 7);
        assertThat(out.get(0)).isEqualTo(7);

        Runnable add = new Layer(out, out, 4, null).clear()::invoke;
        device.kernel(add::run).launch(Grid.blocks(1));
        assertThat(out.get(0)).isEqualTo(4);
    }

    @Test
    void viewsOfEveryKindAreCaptured() {
        Buffer out = own(device.upload(new int[4]));
        IntView flat = out.ints();
        IntView2D matrix = own(device.upload(DATA)).reshape(4, 2).ints2D();
        Pair<IntView2D, RecordView<Point>> held = new Pair<>(
                matrix,
                own(device.upload(new Point[] {new Point((byte) 1, 20), new Point((byte) 3, 40)}))
                        .records(Point.class));
        RecordView<Point> points = held.second();

        device.kernel(() -> {
                    int i = Gpu.globalIdX();
                    int y = (int) held.second().get(i / 2).y();
                    flat.set(
                            i,
                            matrix.get(i, 0)
                                    - held.first().get(i, 1)
                                    + points.get(i % 2).x()
                                    + y);
                })
                .launch(Grid.blocks(4));
        for (int i = 0; i < 4; i++) {
            assertThat(flat.get(i)).isEqualTo(DATA[2 * i] - DATA[2 * i + 1] + 1 + i % 2 * 2 + 20 + i / 2 * 20);
        }
    }

    @Test
    void anObjectMayComeFromAChildOfTheKernelsClassLoader(@TempDir Path folder) throws Exception {
        for (int factor : new int[] {3, 5}) {
            Path classes = Files.createDirectory(folder.resolve("times" + factor));
            Files.write(classes.resolve("Times.class"), timesClass(factor));
            try (var child = new URLClassLoader(
                    new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
                assertMaps((IntUnaryOperator)
                        child.loadClass("Times").getConstructor().newInstance());
            }
        }
    }

    /** Built from bytecodes, since a machine with a GPU may have no javac. */
    private static byte[] timesClass(int factor) {
        return ClassFile.of()
                .build(
                        ClassDesc.of("Times"),
                        type -> type.withInterfaceSymbols(ClassDesc.of(IntUnaryOperator.class.getName()))
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "applyAsInt",
                                        MethodTypeDesc.of(CD_int, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.iload(1)
                                                .loadConstant(factor)
                                                .imul()
                                                .ireturn()));
    }

    @Test
    @Compiled
    void aBinaryTakesOnlyTheShapeThatItWasCompiledFor() throws NoSuchMethodException {
        var method = HostObjectsTest.class.getDeclaredMethod("map", IntUnaryOperator.class, int[].class);
        KernelModule module = KernelModule.ofMethod(method).withShapeOf(0, times(0));
        GpuBinary binary = Kiln.compiler().compile(module, device.target(), CompileOptions.defaults());
        Kernel kernel = device.kernel(GpuBinary.fromBytes(binary.toBytes()));
        Buffer data = own(device.upload(DATA));

        kernel.launch(GRID, times(6), data);
        assertThat(data.toIntArray()).isEqualTo(onJvm(times(6)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(GRID, new Literal(6), data))
                .withMessageContaining("other classes or lambdas");
    }

    private void assertRefused(Object value, String... words) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.kernel((int[] a) -> a[0] = value == null ? 0 : 1))
                .withMessageContainingAll(words);
    }

    @Test
    void whatCannotGoToADeviceIsNamed() {
        assertRefused(new Counter(), "a Counter", "count is not final");
        assertRefused(new Pair<>(1, new Pair<>(DATA, 2)), "at .second.first", "int[]", "Upload");
        assertRefused(new Pair<>(new ArrayList<>(), 0), "an ArrayList", "List.copyOf");
        assertRefused(new Pair<>(Arrays.asList(1, 2), 0), "List.copyOf");
        int[] table = DATA.clone();
        assertRefused(
                (IntUnaryOperator) x -> table[x], "a lambda of IntUnaryOperator", "(captured value 1)", "an int[]");
        assertRefused(IntView.of(MemorySegment.ofArray(DATA)), "host memory");
        assertRefused(own(device.upload(DATA)), "a Buffer", "floats()");
        Object[] cycle = new Object[1];
        cycle[0] = new Pair<>(cycle, 0);
        assertRefused(cycle, "cycle");
    }

    @Test
    void treesAtTheLimitsCompile() {
        Expr deep = new Input();
        for (int i = 0; i < 180; i++) {
            deep = new Binary(Op.values()[i % 3], deep, new Literal(i + 1));
        }
        assertMaps(deep);
        Expr wide = new Literal(3);
        for (int i = 0; i < 8; i++) {
            wide = new Binary(Op.values()[i % 2], wide, i == 7 ? new Input() : wide);
        }
        assertMaps(wide);
    }

    @Test
    void aChainOfAHundredLambdasCompiles() {
        IntUnaryOperator sum = x -> x;
        for (int i = 0; i < 100; i++) {
            IntUnaryOperator left = sum;
            int term = i;
            sum = x -> left.applyAsInt(x) + (x ^ term);
        }
        assertMaps(sum);
    }

    static <T> void replaceAll(T[] all, UnaryOperator<T> f) {
        all[Gpu.globalIdX()] = f.apply(all[Gpu.globalIdX()]);
    }

    @Test
    void aBufferSaysWhatAGenericArrayHolds() {
        Kernel kernel = device.<Object[], UnaryOperator<Object>>kernel(HostObjectsTest::replaceAll);
        Buffer points = own(device.upload(new Point[] {new Point((byte) 1, 20), new Point((byte) 3, 40)}));
        UnaryOperator<Point> move = p -> new Point(p.x(), p.y() + p.x());
        kernel.launch(Grid.blocks(2).withBlock(1), points, move);
        assertThat(points.toArray(Point.class)).containsExactly(new Point((byte) 1, 21), new Point((byte) 3, 43));

        Buffer halves = own(device.upload(new Half[] {Half.of(1.5f)}));
        UnaryOperator<Half> twice = h -> Half.of(2 * h.toFloat());
        kernel.launch(Grid.blocks(1).withBlock(1), halves, twice);
        assertThat(halves.toFloatArray()).containsExactly(3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(GRID, own(device.upload(DATA)), move))
                .withMessageContainingAll("argument 0", "a buffer i32[8]");
    }

    @Test
    void aBufferSaysWhatALambdasViewHolds() {
        Buffer from = own(device.upload(new Point[] {new Point((byte) 1, 20), new Point((byte) 3, 40)}));
        Buffer to = own(device.allocate(Point.class, 1));
        device.kernel((RecordView2D<Point> matrix, RecordView<Point> out) -> out.set(0, matrix.get(1, 0)))
                .launch(Grid.blocks(1).withBlock(1), from.reshape(2, 1), to);
        assertThat(to.toArray(Point.class)).containsExactly(new Point((byte) 3, 40));
    }

    @Test
    void aConsumerTakesABufferAsItsArray() {
        Consumer<int[]> job = a -> a[0]++;
        Kernel kernel = device.kernel(job::accept);
        assertThat(runBlock(kernel, 1, 5)).containsExactly(6);
        assertRefused(DATA, "an array on the host");
        Consumer<IntView> onView = view -> view.set(0, 9);
        Buffer data = own(device.upload(DATA));
        device.kernel(onView::accept).launch(GRID, data.ints());
        assertThat(data.toIntArray()[0]).isEqualTo(9);
    }

    @Test
    @Compiled
    void aConsumerRefusesABufferOfAnotherKind() {
        Consumer<int[]> job = a -> a[0]++;
        assertThatThrownBy(() -> device.kernel(job::accept).launch(GRID, own(device.upload(new float[1]))))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("takes an int[], but is given a float[]");
        Consumer<IntView> onView = view -> view.set(0, 9);
        assertThatThrownBy(() -> device.kernel(onView::accept).launch(GRID, own(device.upload(DATA))))
                .hasMessageContaining("a view for a view");
    }

    record Rotation<T extends Record>(Class<T> type) {
        void run(T[] all) {
            T[] tile = Gpu.sharedRecords(type, all.length);
            tile[Gpu.threadIdX()] = all[Gpu.threadIdX()];
            Gpu.barrier();
            all[Gpu.threadIdX()] = tile[(Gpu.threadIdX() + 1) % all.length];
        }
    }

    @Test
    void aClassIsPartOfTheShape() {
        Buffer points = own(device.upload(new Point[] {new Point((byte) 1, 20), new Point((byte) 3, 40)}));
        device.kernel(new Rotation<>(Point.class)::run).launch(Grid.blocks(1).withBlock(2), points);
        assertThat(points.toArray(Point.class)).containsExactly(new Point((byte) 3, 40), new Point((byte) 1, 20));
        Buffer literals = own(device.upload(new Literal[] {new Literal(1), new Literal(2)}));
        device.kernel(new Rotation<>(Literal.class)::run).launch(Grid.blocks(1).withBlock(2), literals);
        assertThat(literals.toArray(Literal.class)).containsExactly(new Literal(2), new Literal(1));
    }

    @Test
    void nullForAnEnumIsRefusedWithItsClass() {
        Kernel kernel = device.kernel((Op op, int[] a) -> a[0] = op.of(1, 2));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.launch(GRID, null, own(device.upload(DATA))))
                .withMessageContainingAll("HostObjectsTest$Op", "cannot be null");
    }

    @Test
    void aFieldSizesASharedArrayAtEachLaunch() {
        Buffer data = own(device.upload(DATA));
        Launch launch = device.kernel((Pair<IntUnaryOperator, Integer> job, int[] a) -> {
                    int[] tile = Gpu.sharedInts(job.second());
                    tile[Gpu.threadIdX()] = job.first().applyAsInt(tile.length);
                    Gpu.barrier();
                    a[Gpu.threadIdX()] = tile[DATA.length - 1 - Gpu.threadIdX()];
                })
                .prepare(GRID, new Pair<>(times(2), 8), data);
        launch.launch();
        assertThat(data.toIntArray()).containsOnly(16);
        launch.set(0, new Pair<>(times(3).andThen(times(5)), 100)).launch();
        assertThat(data.toIntArray()).containsOnly(1500);
    }

    @Test
    void aRunawayTreeIsRefusedAtOnce() {
        Expr chain = new Input();
        Expr doubled = new Input();
        for (int i = 0; i < 100_000; i++) {
            chain = new Binary(Op.ADD, chain, new Input());
            doubled = i < 60 ? new Binary(Op.ADD, doubled, doubled) : doubled;
        }
        assertRefused(chain, "more than 190 deep");
        assertRefused(doubled, "more than 1024 values");
    }
}
