package dev.kiln.e2e.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.cli.Main;
import dev.kiln.gpu.Gpu;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to the driver, and what its presence must not change. */
class DriverTest {
    /** Runs on the host first, so that Kiln's LLVM is there before the driver's. */
    public static final class Neighbour {
        private Neighbour() {}

        static void share(int[] data) {
            data[Gpu.threadIdX()] = 60 / data[Gpu.threadIdX()];
        }

        public static void main(String[] devices) {
            for (String name : devices) {
                try (Device device = Kiln.device(name);
                        Buffer data = device.upload(new int[] {2, 3, 0})) {
                    device.withOptions(
                                    CompileOptions.defaults().withCache(false).withChecks(false))
                            .kernel(Neighbour::share)
                            .launch(Grid.blocks(1).withBlock(3), data);
                    System.out.println(device.info().name()
                            + Arrays.toString(data.slice(0, 2).toIntArray()));
                }
            }
            // The JVM finds each of these through a signal.
            String[] names = Arrays.copyOf(new String[] {"one"}, 2);
            int caught = 0;
            for (int i = 0; i < 20_000; i++) {
                try {
                    caught += names[i % 2].length() / (devices.length / 100);
                } catch (NullPointerException | ArithmeticException expected) {
                    caught++;
                }
            }
            System.out.println(caught + " caught");
        }
    }

    private static Run java(Path libraries, Class<?> main, String... arguments) {
        List<Object> command = new ArrayList<>(Run.javaCommand());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return Run.of(
                Map.of(
                        "LD_LIBRARY_PATH",
                        libraries.toString(),
                        "OCL_ICD_VENDORS",
                        libraries + "/../etc/OpenCL/vendors"),
                command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILN_TEST_OPENCL", "KILN_TEST_POCL"})
    void livesBesideKilnsLlvmAndTheJvmsSignals(String variable) {
        Path libraries = Needs.folder(variable, "an installation of OpenCL").resolve("lib");
        assertThat(java(libraries, Neighbour.class, "host", "opencl", "host")
                        .output()
                        .lines())
                .hasSize(4)
                .allMatch(line -> line.endsWith("[30, 20]") || line.equals("20000 caught"));
    }

    @Test
    void poclIsNotGivenAKernelWithSubgroups(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("K.java"),
                "class K { static void k(int[] a) { a[0] = dev.kiln.gpu.Gpu.shuffle(a[0], 1); } }");
        Path libraries =
                Needs.folder("KILN_TEST_POCL", "an installation of OpenCL").resolve("lib");
        assertThat(java(libraries, Main.class, "run", file.toString(), "--device", "opencl", "--block", "2", "i32[1]=0")
                        .err())
                .contains("has no subgroups of 32", "another device");
    }

    @Test
    void withNoOpenclThereIsNoDeviceAndTheDoctorSaysWhatToInstall(@TempDir Path empty) throws IOException {
        Files.createDirectories(empty.resolve("etc/OpenCL/vendors"));
        assertThat(java(Files.createDirectory(empty.resolve("lib")), Main.class, "doctor")
                        .output())
                .contains("OpenCL", "intel-opencl-rt")
                .doesNotContain("opencl:0");
    }

    @Test
    void isListedAndIsNotTheDefault() {
        Opencl.require();
        assertThat(Kiln.devices()).extracting(DeviceInfo::id).contains("opencl:0");
        assertThat(Devices.load().defaultInfo().driver()).isNotEqualTo("opencl");
    }

    @Test
    void kernelsKeepTheirModulesVariablesAndReadItsConstants() {
        var source = KernelModule.of("ll", "count.ll", """
                @count = global i32 40
                @steps = addrspace(4) constant [4 x i8] c"\\00\\01\\02\\03"
                define void @k(ptr %out, i32 %i) "kiln.kernel" {
                  %constant = getelementptr i8, ptr addrspace(4) @steps, i32 %i
                  %global = addrspacecast ptr addrspace(4) %constant to ptr addrspace(1)
                  %byte = load atomic i8, ptr addrspace(1) %global monotonic, align 1
                  %step = zext i8 %byte to i32
                  %before = atomicrmw add ptr @count, i32 %step monotonic
                  store i32 %before, ptr %out
                  ret void
                }
                """);
        try (Device device = Opencl.open();
                Buffer out = device.upload(new int[1])) {
            Kernel count = device.withOptions(CompileOptions.defaults().withOptLevel(0))
                    .kernel(source);
            count.launch(Grid.blocks(1), out, 2);
            count.launch(Grid.blocks(1), out, 0);
            assertThat(out.toIntArray()).containsExactly(42);
        }
    }

    static void hoard(int[] data) {
        int[] own = new int[4000];
        own[data[0]] = 1;
        Gpu.barrier();
        data[1] = own[data[1]];
    }

    @Test
    void theLimitsThatItStatesHold() {
        try (Device device = Opencl.open();
                Buffer largest = device.allocate(ElementType.I8, device.info().maxAllocationBytes())) {
            assertThat(largest.slice(largest.length() - 1, 1).fill(5).toByteArray())
                    .containsExactly(5);
            assertThat(device.kernel(DriverTest::hoard).maxThreadsPerBlock()).isBetween(1, (4 << 20) / 16_000);
        }
    }

    /** The kit cannot see this leak, since OpenCL does not tell its free memory. */
    @Test
    void closingADeviceGivesItsMemoryBack() throws IOException {
        long before = 0;
        for (int round = 0; round < 10; round++) {
            try (Device device = Opencl.open();
                    Buffer buffer = device.allocate(ElementType.I8, 128 << 20)) {
                buffer.fill(1);
            }
            before = round == 1 ? residentBytes() : before;
        }
        assertThat(residentBytes() - before).isLessThan(512 << 20);
    }

    private static long residentBytes() throws IOException {
        return 4096
                * Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
    }

    static void pair(int[] out) {
        int t = Gpu.threadIdX() + Gpu.blockDimX() * (Gpu.threadIdY() + Gpu.blockDimY() * Gpu.threadIdZ());
        out[t] = 1000 * Gpu.blockDimZ() + Gpu.shuffleXor(t, 33);
    }

    @Test
    void aSubgroupOf64RunsOnThroughTheRowsOfABlock() {
        Opencl.require();
        try (Device device = Kiln.device("opencl", DeviceOptions.defaults().withSubgroupSize(64));
                Buffer out = device.upload(new int[105])) {
            device.kernel(DriverTest::pair).launch(Grid.blocks(1).withBlock(5, 7, 3), out);
            assertThat(out.toIntArray())
                    .isEqualTo(IntStream.range(0, 105)
                            .map(t -> 3000 + ((t ^ 33) < 105 ? t ^ 33 : t))
                            .toArray());
        }
    }

    @Test
    void aCheckIsReportedWithoutAtomics() {
        var target = TargetAttribute.parse("spirv,no-host-atomics");
        var source = KernelModule.of(
                "java", "Far.java", "class Far { static void k(int[] a) { a[dev.kiln.gpu.Gpu.threadIdX()] = 1; } }");
        try (Device device = Opencl.open();
                Buffer data = device.upload(new int[2])) {
            device.kernel(Kiln.compiler().compile(source, target))
                    .launch(Grid.blocks(1).withBlock(3), data);
            assertThatThrownBy(device::synchronize)
                    .hasMessageContainingAll("Index 2 out of bounds", "thread (2, 0, 0)");
        }
    }
}
