package dev.kiln.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Kiln;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceInfo;
import dev.kiln.runtime.DriverException;
import dev.kiln.runtime.Grid;
import dev.kiln.runtime.Kernel;
import dev.kiln.runtime.TensorMap;
import dev.kiln.runtime.spi.DeviceContext;
import dev.kiln.runtime.spi.Driver;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.ElementType;
import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Assembler;
import dev.kiln.target.spi.Serialized;
import java.util.List;
import java.util.ServiceLoader;

/** The part of {@link DriverScenario} that only CUDA has: its JIT and tensor maps. */
final class CudaScenario {
    private static final TargetAttribute TARGET = TargetAttribute.parse("nvptx:sm_90a,O=2");

    private CudaScenario() {}

    static void run(Driver driver) {
        DeviceInfo info = driver.discover().devices().getFirst();
        assertThat(driver.rank(object(ptx("9.9", "fine")), info).reason()).contains("9.9", "9.0");
        try (DeviceContext device = driver.open(info)) {
            assertThatThrownBy(() -> device.loadModule(object(ptx("8.0", "unassemblable"))))
                    .isInstanceOf(DriverException.class)
                    .hasMessageContainingAll("cuModuleLoadDataEx", "218", "CUDA_ERROR_INVALID_PTX", "no such thing");
        }
        tensorMaps();
        releasedTensorMaps();
        try (var newerThanLlvm = Kiln.device("cuda:1")) {
            Kernel kernel = newerThanLlvm.kernel(KernelModule.of("ll", "echo", DriverDoubleTest.ECHO));
            assertThat(kernel.object().format()).isEqualTo(Format.ASSEMBLY);
        }
        assembles(ServiceLoader.load(Assembler.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(assembler -> assembler.id().equals("driver"))
                .findFirst()
                .orElseThrow());
    }

    private static void tensorMaps() {
        try (Device device = Kiln.device("cuda:0");
                Buffer memory = device.allocate(ElementType.BF16, 4096)) {
            Buffer tensor = memory.strided(8, new long[] {3, 5, 20}, new long[] {400, 24, 1});
            try (TensorMap map = TensorMap.of(tensor, TensorMap.Swizzle.BYTES_64, 1, 2, 16)) {
                assertThat(new String(map.toByteArray(), US_ASCII))
                        .hasSize(128)
                        .startsWith(Long.toHexString(memory.address() + 16)
                                + ", bf16 1, 64B 1, sizes 20 5 3, strides 48 800, box 16 2 1");
            }
            refuses(() -> TensorMap.of(memory.slice(1, 64), 8), "aligned to 16 bytes");
            refuses(() -> TensorMap.of(memory.reshape(1024, 4), 8, 8), "stride of dimension 0");
            refuses(() -> TensorMap.of(memory, 264), "at most 256");
            refuses(() -> TensorMap.of(memory, 4), "multiple of 16 bytes, and it has 8");
            refuses(() -> TensorMap.of(memory, TensorMap.Swizzle.BYTES_32, 32), "swizzle's 32 bytes, and it has 64");
            refuses(() -> TensorMap.of(memory.reshape(2, 2, 2, 2, 2, 128), 1, 1, 1, 1, 1, 8), "at most 5 dimensions");
        }
    }

    /** The double's kernel copies the two descriptors that it gets to its result. */
    private static void releasedTensorMaps() {
        try (Device device = Kiln.device("cuda:0");
                Buffer a = device.allocate(ElementType.BF16, 50, 72);
                Buffer b = device.allocate(ElementType.BF16, 72, 24);
                Buffer c = device.allocate(ElementType.F32, 50, 24).fill(0)) {
            device.kernel(Released.open("tensor-map.kiln")).launch(Grid.blocks(1), a, b, c);
            assertThat(new String(c.as(ElementType.I8).toByteArray(), US_ASCII))
                    .containsSubsequence(
                            Long.toHexString(a.address()),
                            "64B 1, sizes 72 50 1, strides 144 ",
                            "box 32 64 1",
                            Long.toHexString(b.address()),
                            "64B 1, sizes 24 72 1, strides 48 ",
                            "box 32 32 1");
        }
    }

    private static void refuses(Runnable mapping, String limit) {
        assertThatThrownBy(mapping::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("cannot map bf16", limit);
    }

    private static void assembles(Assembler assembler) {
        CompileOptions options = CompileOptions.defaults().withToolOptions(List.of("--maxrregcount", "40"));
        assertThat(assembler.locate(options).isFound()).isTrue();
        assertThat(assembler.fingerprint(options)).contains("libcuda.so.1:");

        Serialized cubin = assembler.assemble(ptx("8.0", "fine"), TARGET, options);
        assertThat(new String(cubin.bytes(), US_ASCII)).isEqualTo("sm_90a 1, level 2, registers 40");
        assertThat(cubin.warnings()).containsExactly(Diagnostic.warning("warning : stack"));

        assertThatThrownBy(() -> assembler.assemble(ptx("9.9", "unassemblable"), TARGET, options))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("cuLinkAddData", "no such thing", "version 9.9", "up to 9.0");
        assertThatThrownBy(
                        () -> assembler.assemble(ptx("8.0", "fine"), TARGET, options.withToolOptions(List.of("--odd"))))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("--odd", "ptxas");
    }

    private static byte[] ptx(String version, String kernel) {
        return ".version %s\n.target sm_90a\n.address_size 64\n.visible .entry %s() { ret; }\n"
                .formatted(version, kernel)
                .getBytes(US_ASCII);
    }

    private static GpuObject object(byte[] ptx) {
        return GpuObject.of(TARGET, Format.ASSEMBLY, ptx, List.of());
    }
}
