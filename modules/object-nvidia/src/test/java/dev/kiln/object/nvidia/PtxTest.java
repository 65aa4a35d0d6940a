package dev.kiln.object.nvidia;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.spi.ObjectReader;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PtxTest {
    private static GpuObject read(byte[] bytes) {
        ObjectReader reader = ServiceLoader.load(ObjectReader.class).findFirst().orElseThrow();
        return reader.read(KernelModule.of("ptx", "k.ptx", bytes)).getFirst();
    }

    private static GpuObject read(String text) {
        return read(text.getBytes(UTF_8));
    }

    @Test
    void readsParametersBoundsAndSharedMemory() {
        GpuObject object = read(Samples.PTX);
        assertThat(object).hasToString("nvptx:sm_75 (assembly)");
        assertThat(object.kernels())
                .map(KernelSignature::toString)
                .containsExactly(
                        "mixed(bytes<1, 1>, bytes<32, 16>, ptr, f64, i16, i32, bytes<8, 8>)",
                        "ns::large(bytes<4800, 4>, i32)",
                        "none()");
        assertThat(object.kernel("mixed").properties())
                .containsEntry(KernelSignature.MAX_THREADS, "256")
                .containsEntry(KernelSignature.SHARED_BYTES, "400");
        assertThat(object.kernel("large").properties())
                .containsEntry(KernelSignature.REQUIRED_BLOCK, "128,1,1")
                .containsEntry(KernelSignature.SHARED_BYTES, "64");
    }

    @Test
    void bracesInCommentsAndStringsEndNoBody() {
        String ptx = """
                .version 7.8
                .target sm_90
                .address_size 64
                .entry first() { { /* } */ div.u32 %r1, 4/2, 1; } // }
                  .pragma "}"; }
                .entry second() {}
                """;
        assertThat(read(ptx).kernels()).map(KernelSignature::symbol).containsExactly("first", "second");
    }

    @Test
    void readsFilesAsTheyAreSaved() {
        GpuObject clean = read(Samples.PTX);
        assertThat(read(Samples.PTX.replace("\n", "\r\n").getBytes(UTF_16))).isEqualTo(clean);
        assertThat(read("\uFEFF" + Samples.PTX + "\0")).isEqualTo(clean);
        assertThat(read("// é 核\n" + Samples.PTX).bytes()).startsWith("// ? ?\n".getBytes(UTF_8));
    }

    @Test
    void refusesEveryCutInsideAKernel() {
        int start = Samples.PTX.indexOf(".visible .entry mixed");
        int end = Samples.PTX.indexOf("}\n.entry");
        for (int length = start + 1; length <= end; length++) {
            String cut = Samples.PTX.substring(0, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(InvalidBinaryException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                                          | it is empty
                    hello                                       | does not begin with a .version
                    .version 8                                  | is not a PTX version
                    .version 8.0 .target gfx90a                 | names no architecture
                    .version 8.0 .target sm_75 .address_size 32 | .address_size 64
                    """)
    void namesTheFault(String text, String fault) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContainingAll("k.ptx", fault);
    }
}
