package dev.kiln.e2e.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.parallel.Parallel;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceOptions;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CUDA 12.9's assemblers, packers and libdevice. Before sm_100 its cubins have an older ELF form than CUDA 13's. */
class Cuda12Test {
    private static final KernelModule IR = KernelModule.of("ll", "k.ll", """
            define void @k(ptr %x) "kiln.kernel" {
              %v = load float, ptr %x
              %e = call float @llvm.exp.f32(float %v)
              store float %e, ptr %x
              ret void
            }
            """);

    @TempDir
    Path folder;

    private Path toolkit;

    @BeforeEach
    void findToolkit() {
        toolkit = Needs.cuda12Toolkit();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm_70", "sm_120"})
    void irThatCallsLibdevice(String chip) throws IOException {
        // CUDA 13 has dropped sm_70, and so has its disassembler.
        assembles(IR, chip, chip.equals("sm_70") ? "" : "MUFU.EX2");
    }

    @Test
    void aJavaKernelWithChecks() throws IOException {
        assembles(KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*;
                class K {
                    static void k(int[] x, int[] counts) {
                        int[] staged = Gpu.sharedInts(64);
                        staged[Gpu.threadIdX()] = x[Gpu.globalIdX()];
                        Gpu.barrier();
                        Gpu.atomicAdd(counts, staged[63 - Gpu.threadIdX()], 100 / x[0]);
                    }
                }
                """), "sm_75", "BAR.SYNC");
    }

    @Test
    void aPipeline() throws IOException {
        List<KernelModule> modules = new ArrayList<>();
        KernelResolver recording = (module, target, settings) -> {
            modules.add(module);
            return Optional.of(Kiln.compiler().compileForDevice(module, target, settings));
        };
        // The host is made to run a GPU's form of the pipeline.
        System.setProperty("kiln.test.parallelStyle", "SINGLE_PASS");
        try (Device host = Devices.load().withResolvers(List.of(recording)).open("host", DeviceOptions.defaults());
                Buffer x = host.upload(new int[] {3, 1, 2})) {
            assertThat(Parallel.ints(x).map(v -> v * 2).scan(0, Integer::sum).toArray())
                    .containsExactly(6, 8, 12);
        } finally {
            System.clearProperty("kiln.test.parallelStyle");
        }
        assembles(modules.getLast(), "sm_90", "SHFL");
    }

    @ParameterizedTest
    @CsvSource({"sm_80, HMMA.16816", "sm_90a, HGMMA"})
    void tiles(String chip, String instruction) throws IOException {
        assembles(KernelModule.of("java", "K.java", """
                import dev.kiln.gpu.*;
                import dev.kiln.tile.*;
                class K {
                    static void k(RecordView2D<BFloat16> a, RecordView2D<BFloat16> b, FloatView2D c) {
                        Tile sum = Tile.zeros(64, 32);
                        for (var step : Tiles.walk(Matrix.of(a).rows(0, 64), Matrix.of(b).columns(0, 32), 32)) {
                            sum = sum.addProduct(step.first(), step.second());
                        }
                        Matrix.of(c).store(0, 0, sum);
                    }
                }
                """), chip, instruction);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ptxas", "nvjitlink"})
    void aChipOfCuda13NamesTheToolkitThatItNeeds(String assembler) {
        assertThatThrownBy(() -> compile(IR, "sm_110", assembler, Format.BINARY))
                .hasMessageContainingAll("cannot assemble for sm_110", "CUDA 13");
    }

    /** Takes a module to both formats through both assemblers. */
    private void assembles(KernelModule module, String chip, String instruction) throws IOException {
        for (String assembler : List.of("ptxas", "nvjitlink")) {
            GpuObject cubin = compile(module, chip, assembler, Format.BINARY);
            GpuObject fatbin = compile(module, chip, assembler, Format.FATBIN);
            for (GpuObject object : List.of(cubin, fatbin)) {
                Map<String, String> resources = object.kernels().getFirst().properties();
                assertThat(object.properties()).containsEntry("assembler", assembler);
                assertThat(object.warnings()).isEmpty();
                assertThat(dump(object, "-elf")).containsPattern(chip.replace("_", "=") + ", toolkit=12\\.?9,");
                assertThat(dump(object, "-res-usage"))
                        .contains("REG:" + resources.get("registers") + " ")
                        .contains("STACK:" + resources.get("local-bytes") + " ");
            }
            assertThat(dump(fatbin, "-ptx")).contains(".entry", ".target sm_");
            if (!instruction.isEmpty()) {
                assertThat(dump(fatbin, "-sass")).contains(instruction);
            }
        }
    }

    private GpuObject compile(KernelModule module, String chip, String assembler, Format format) {
        var options = CompileOptions.defaults().withToolkit(toolkit);
        return Kiln.compiler()
                .compile(
                        module,
                        TargetAttribute.parse(chip),
                        options.withAssembler(assembler).withFormat(format))
                .objects()
                .getFirst();
    }

    private String dump(GpuObject object, String flag) throws IOException {
        Path file = Files.write(folder.resolve("object"), object.bytes());
        return Run.of(Needs.tool("cuobjdump"), flag, file).output();
    }
}
