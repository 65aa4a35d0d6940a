package dev.kiln.e2e.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kiln.Kiln;
import dev.kiln.e2e.cli.Cli;
import dev.kiln.gpu.Gpu;
import dev.kiln.gpu.IntView;
import dev.kiln.gpu.KernelRef;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the device {@code jvm}. The tests of Java kernels run on it too. */
class JvmDeviceTest {
    private static final Grid ONE = Grid.blocks(1).withBlock(1);

    @AutoClose
    private final Device device = Kiln.device("jvm");

    @Test
    void itOpensOnlyByNameAndTheDoctorShowsIt() {
        assertThat(Kiln.devices()).extracting(DeviceInfo::driver).doesNotContain("jvm");
        assertThat(Cli.succeeds(Cli.run("doctor"))).contains("jvm:0");
    }

    @Test
    void otherLanguagesAndBinariesAreSentToTheHost() {
        var source = KernelModule.of("ll", "k.ll", "define void @k() \"kiln.kernel\" { ret void }");
        GpuBinary binary = Kiln.compiler().compile(source, TargetAttribute.parse("host"), CompileOptions.defaults());
        assertThatThrownBy(() -> device.kernel(source)).hasMessageContainingAll("k.ll", "use the device host");
        assertThatThrownBy(() -> device.kernel(binary)).hasMessageContaining("use the device host");
    }

    @Test
    void theCommandRunsAFileInTheOrderThatTheEnvironmentSeeds(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Order.java"), """
                import dev.kiln.gpu.Gpu;
                class Order {
                    static void note(int scale, int[] data) {
                        int lanes = 0;
                        for (int i = 0; i < 2; i++) lanes += Long.bitCount(Gpu.ballot(true));
                        data[1 + data[0]++] = scale * Gpu.threadIdX() + lanes;
                    }
                }
                """);
        Object[] line = {"run", file, "--block", 6, "--const", "scale=100", "--print", 0, "i32[7]=0"};
        List<String> inOrder = List.of("6", "12", "112", "212", "312", "412", "512");
        assertThat(Cli.succeeds(Cli.fork(Map.of("KILN_DEVICE", "jvm"), line)).lines())
                .isEqualTo(inOrder);
        var seeded = Map.of("KILN_DEVICE", "jvm", "KILN_SCHEDULE_SEED", "1");
        assertThat(Cli.succeeds(Cli.forkOnModulePath(seeded, List.of(), line)).lines())
                .isNotEqualTo(inOrder)
                .containsExactlyInAnyOrderElementsOf(inOrder);
    }

    private static int divide(int by) {
        return 1 / by;
    }

    static void inner(int[] data) {
        data[0] = divide(Gpu.threadIdX() - 2);
    }

    static void outer(int[] data) {
        inner(data);
    }

    @Test
    void anExceptionHasTheKernelsStackAndThenTheWaiters() {
        try (var data = device.upload(new int[1])) {
            device.kernel(JvmDeviceTest::outer).launch(Grid.blocks(1).withBlock(4), data);
            Throwable thrown = catchThrowable(device::synchronize);
            assertThat(thrown).isInstanceOf(ArithmeticException.class).hasMessageContaining("thread (2, 0, 0)");
            assertThat(thrown.getStackTrace())
                    .extracting(StackTraceElement::getMethodName)
                    .startsWith("divide", "inner", "outer")
                    .contains("synchronize", "anExceptionHasTheKernelsStackAndThenTheWaiters");
        }
    }

    record Pair(int first, int second) {}

    static void aliases(int[] low, int[] high, IntView view, Pair[] pairs, float[] bits) {
        low[1] = 5;
        high[1] = high[0] + 1;
        view.set(3, view.get(2) + 1);
        Gpu.atomicAdd(low, 0, pairs[1].second);
        pairs[2] = new Pair(pairs[0].first, 9);
        System.arraycopy(high, 3, low, 6, 2);
        bits[8] = Float.intBitsToFloat(view.get(7) + high[5]);
    }

    @Test
    void overlappingArgumentsSeeEachOthersStoresAtOnce() {
        try (var all = device.upload(new int[10])) {
            device.kernel(JvmDeviceTest::aliases)
                    .launch(ONE, all.slice(0, 9), all.slice(1, 9), all, all.as(Pair.class), all.as(ElementType.F32));
            assertThat(all.toIntArray()).containsExactly(7, 5, 6, 7, 7, 9, 7, 9, 16, 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "jvm"})
    void aCopyBetweenSlicesThatOverlapGoesForwards(String name) {
        try (var on = Kiln.device(name);
                var all = on.upload(new int[] {1, 2, 3, 4, 5})) {
            on.kernel((int[] from, int[] to) -> System.arraycopy(from, 0, to, 0, 3))
                    .launch(ONE, all.slice(0, 3), all.slice(1, 3));
            assertThat(all.toIntArray()).containsExactly(1, 1, 1, 1, 5);
        }
    }

    enum Step {
        UP {
            @Override
            int of(int x) {
                return x + 1;
            }
        };

        abstract int of(int x);
    }

    private static final List<IntUnaryOperator> STEPS = List.of(Step.UP::of, x -> x * new Pair(2, 0).first);
    private static int rounds;

    static void usesStatics(int[] data) {
        for (IntUnaryOperator step : STEPS) {
            data[0] = Gpu.shuffle(step.applyAsInt(data[0]), 0);
            rounds++;
        }
    }

    @Test
    void aRewrittenKernelHasTheProgramsStatics() {
        try (var data = device.upload(new int[] {20})) {
            device.kernel(JvmDeviceTest::usesStatics).launch(ONE, data);
            assertThat(data.toIntArray()).containsExactly(42);
            assertThat(rounds).isEqualTo(2);
        }
    }

    private static IntView stashed;

    @Test
    void aViewInAStaticFieldIsRefused() {
        try (var data = device.upload(new int[1])) {
            stashed = data.ints();
            assertThatThrownBy(() -> device.kernel(() -> stashed.set(0, 1)))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContaining("from a static field");
        }
    }

    static final class Eager {
        static final String THROWN = String.valueOf(catchThrowable(() -> {
            try (var device = Kiln.device("jvm")) {
                device.kernel(() -> {}).launch(ONE);
            }
        }));
    }

    @Test
    void aLaunchFromTheKernelsOwnInitialiserDoesNotHang() {
        assertThat(Eager.THROWN).contains("initialises " + Eager.class.getName());
    }

    static final class Tables {
        static final int[] WEIGHTS = {1, 2};
        static final List<String> THROWN =
                List.of(thrownBy(JvmDeviceTest::readsTables), thrownBy(JvmDeviceTest::callsTables));

        static int twice(int x) {
            return 2 * x;
        }
    }

    static void readsTables(int[] data) {
        data[0] = Tables.WEIGHTS[1];
    }

    static void callsTables(int[] data) {
        data[0] = Tables.twice(1);
    }

    private static String thrownBy(KernelRef.Of1<int[]> kernel) {
        try (var device = Kiln.device("jvm");
                var data = device.upload(new int[1])) {
            return String.valueOf(catchThrowable(() -> {
                device.kernel(kernel).launch(Grid.blocks(1).withBlock(2), data);
                device.synchronize();
            }));
        }
    }

    @Test
    void norDoesOneFromTheInitialiserOfAClassThatTheKernelUses() {
        assertThat(Tables.THROWN).allMatch(text -> text.contains("initialises " + Tables.class.getName()));
    }

    private static Device shared;

    @Test
    void aKernelThatUsesADeviceIsRefused() {
        shared = device;
        assertThat(thrownBy(_ -> shared.synchronize())).contains("takes a Device from a static field");
    }

    @Test
    void aSharedArrayCannotHoldNull() {
        assertThat(thrownBy(data -> Gpu.sharedRecords(Pair.class, 1)[0] = data[0] == 0 ? null : new Pair(1, 2)))
                .contains("NullPointerException: device memory cannot hold null", "JvmDeviceTest.java:");
    }

    @Test
    void noThreadLoopsOnWhatAFailedOneLeftUnwritten() {
        assertThat(thrownBy(data -> {
                    int[] bits = Gpu.sharedInts(1);
                    if (Gpu.threadIdX() == 0) {
                        bits[0] = data[1];
                    }
                    Gpu.barrier();
                    for (int rest = bits[0]; rest != 0; rest >>= 1) {
                        data[0]++;
                    }
                }))
                .contains("Index 1 out of bounds");
    }

    static final class Large {
        public static void main(String[] args) {
            try (var device = Kiln.device("jvm");
                    var data = device.allocate(ElementType.I8, device.freeMemory() - (1 << 20))) {
                device.kernel((byte[] bytes) -> bytes[0] = 1).launch(ONE, data);
            }
        }
    }

    @Test
    void anArrayThatTheHeapCannotHoldSaysSo() {
        assertThat(Run.java(Map.of("JAVA_TOOL_OPTIONS", "-Xmx32m"), Large.class).err())
                .contains("OutOfDeviceMemoryException", "Raise -Xmx");
    }

    static final class Asserting {
        public static void main(String[] args) {
            try (var device = Kiln.device("jvm")) {
                device.kernel(() -> {
                            Gpu.printf("%d %.1f%n", Gpu.threadIdX(), 0.5f);
                            assert Gpu.threadIdX() > 0;
                        })
                        .launch(ONE);
            }
        }
    }

    @Test
    void aKernelPrintsAndAssertsWhateverTheJvmsFlags() {
        Run run = Run.java(Map.of(), Asserting.class);
        assertThat(run.out()).isEqualToIgnoringNewLines("0 0.5");
        assertThat(run.err()).contains("AssertionError: assertion failed at JvmDeviceTest.java:");
    }
}
