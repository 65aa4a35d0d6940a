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
import dev.kiln.target.CompileOptions;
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
                    device.withOptions(CompileOptions.defaults().withCache(false).withChecks(false))
                            .kernel(Neighbour::share)
                            .launch(Grid.blocks(1).withBlock(3), data);
                    System.out.println(device.info().name() + Arrays.toString(data.slice(0, 2).toIntArray()));
                }
            }
            // The JVM finds each of these through a signal.
            int caught = 0;
            for (int i = 0; i < 20_000; i++) {
                try {
                    caught += (i % 2 == 0 ? devices : null).length / (devices.length / 100);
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
        return Run.of(Map.of("LD_LIBRARY_PATH", libraries.toString(), "OCL_ICD_VENDORS", libraries + "/../etc/OpenCL/vendors"), command);
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILN_TEST_OPENCL", "KILN_TEST_POCL"})
    void livesBesideKilnsLlvmAndTheJvmsSignals(String variable) {
        Path libraries = Needs.folder(variable, "an installation of OpenCL").resolve("lib");
        assertThat(java(libraries, Neighbour.class, "host", "opencl", "host").output().lines())
                .hasSize(4)
                .allMatch(line -> line.endsWith("[30, 20]") || line.equals("20000 caught"));
    }

    @Test
    void withNoOpenclThereIsNoDeviceAndTheDoctorSaysWhatToInstall(@TempDir Path empty) throws IOException {
        Files.createDirectories(empty.resolve("etc/OpenCL/vendors"));
        assertThat(java(Files.createDirectory(empty.resolve("lib")), Main.class, "doctor").output())
                .contains("OpenCL", "intel-opencl-rt")
                .doesNotContain("opencl:0");
    }

    @Test
    void isListedAndIsNotTheDefault() {
        Opencl.require();
        assertThat(Kiln.devices()).extracting(DeviceInfo::id).contains("opencl:0");
        assertThat(Devices.load().defaultInfo().driver()).isNotEqualTo("opencl");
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
                    .isEqualTo(IntStream.range(0, 105).map(t -> 3000 + ((t ^ 33) < 105 ? t ^ 33 : t)).toArray());
        }
    }

    @Test
    void aCheckIsReportedWithoutAtomics() {
        var target = TargetAttribute.parse("spirv,no-host-atomics");
        var source = KernelModule.of("java", "Far.java", "class Far { static void k(int[] a) { a[dev.kiln.gpu.Gpu.threadIdX()] = 1; } }");
        try (Device device = Opencl.open();
                Buffer data = device.upload(new int[2])) {
            device.kernel(Kiln.compiler().compile(source, target)).launch(Grid.blocks(1).withBlock(3), data);
            assertThatThrownBy(device::synchronize).hasMessageContainingAll("Index 2 out of bounds", "thread (2, 0, 0)");
        }
    }
}
