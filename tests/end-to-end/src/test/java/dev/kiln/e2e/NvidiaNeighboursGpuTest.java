package dev.kiln.e2e;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.runtime.Buffer;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.DeviceLostException;
import dev.kiln.runtime.Grid;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Run;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kiln shares a real GPU's primary context: with other libraries, and with its own faults. */
@Tag("gpu")
@SuppressWarnings("restricted")
class NvidiaNeighboursGpuTest {
    @Test
    void cublasMultipliesKilnsBuffersInPlace() throws Throwable {
        try (var device = NvidiaGpu.open();
                var arena = Arena.ofConfined();
                var stream = device.newStream();
                // By columns: a is 2 by 3, and b is 3 by 2.
                var a = device.upload(new float[] {1, 4, 2, 5, 3, 6});
                var b = device.upload(new float[] {7, 9, 11, 8, 10, 12});
                var product = device.allocate(ElementType.F32, 4).fill(-1.0)) {
            SymbolLookup cublas = cublas();
            MemorySegment slot = arena.allocate(JAVA_LONG);
            call(cublas, "cublasCreate_v2", slot.address());
            long handle = slot.get(JAVA_LONG, 0);
            call(cublas, "cublasSetStream_v2", handle, stream.handle());
            long one = arena.allocateFrom(JAVA_FLOAT, 1f).address();
            long zero = arena.allocateFrom(JAVA_FLOAT, 0f).address();

            List<Buffer> buffers = List.of(a, b, product);
            buffers.forEach(buffer -> buffer.orderOn(stream));
            call(
                    cublas,
                    "cublasSgemm_v2",
                    handle,
                    0,
                    0,
                    2,
                    2,
                    3,
                    one,
                    a.address(),
                    2,
                    b.address(),
                    3,
                    zero,
                    product.address(),
                    2);
            buffers.forEach(buffer -> buffer.orderOn(stream));

            assertThat(product.toFloatArray()).containsExactly(58, 139, 64, 154);
            call(cublas, "cublasDestroy_v2", handle);
        }
    }

    @Test
    void aWildStoreLosesTheDeviceAndNotTheJvm() {
        NvidiaGpu.require();

        Run run = Run.java(NvidiaGpu.sameBinding(), WildStore.class);

        assertThat(run.output()).contains("closed");
    }

    private static SymbolLookup cublas() {
        String library = CudaToolkits.SEARCH
                .find(CompileOptions.defaults(), CudaToolkits.library("cublas", 13, 12))
                .map(Path::toString)
                .orElse("libcublas.so.13");
        return SymbolLookup.libraryLookup(library, Arena.global());
    }

    static void call(SymbolLookup library, String name, Object... arguments) throws Throwable {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> argument instanceof Long ? JAVA_LONG : JAVA_INT)
                .toArray(MemoryLayout[]::new);
        Object status = Linker.nativeLinker()
                .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, layouts))
                .invokeWithArguments(arguments);
        assertThat(status).as(name).isEqualTo(0);
    }

    static final class WildStore {
        private static final String KERNEL = """
                define void @wild(i64 %address) "kiln.kernel" {
                  %pointer = inttoptr i64 %address to ptr addrspace(1)
                  store volatile i32 1, ptr addrspace(1) %pointer
                  ret void
                }
                """;

        private WildStore() {}

        public static void main(String[] arguments) {
            Device device = NvidiaGpu.open();
            Buffer buffer = device.upload(new int[] {1});
            device.kernel(KernelModule.of("ll", "wild", KERNEL)).launch(Grid.blocks(1), 64L);

            assertThatThrownBy(device::synchronize)
                    .isInstanceOf(DeviceLostException.class)
                    .hasMessageContainingAll("700", "CUDA_ERROR_ILLEGAL_ADDRESS", "illegal memory access");
            assertThatThrownBy(buffer::toIntArray).isInstanceOf(DeviceLostException.class);

            buffer.close();
            try {
                device.close();
            } catch (DeviceLostException repeated) {
                assertThat(repeated.code()).isEqualTo(700);
            }
            assertThatThrownBy(device::synchronize).isInstanceOf(IllegalStateException.class);
            System.out.println("closed");
        }
    }
}
