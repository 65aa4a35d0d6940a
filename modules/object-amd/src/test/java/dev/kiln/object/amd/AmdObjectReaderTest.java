package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.target.Format;
import dev.kiln.target.GpuObject;
import dev.kiln.target.InvalidBinaryException;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.spi.ObjectReader;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmdObjectReaderTest {
    @TempDir
    Path folder;

    @Test
    void isAService() {
        assertThat(ServiceLoader.load(ObjectReader.class)
                        .findFirst()
                        .orElseThrow()
                        .languages())
                .containsExactlyInAnyOrder("hsaco", "fatbin");
    }

    @Test
    void readsTheTargetAndTheKernelTable() {
        GpuObject object = Samples.read(Samples.hsaco()).getFirst();

        assertThat(object).hasToString("rocdl:gfx90a:xnack+ (binary)");
        assertThat(object.properties()).containsEntry(CodeObject.VERSION, "5");
        assertThat(object.kernel("tiled")).hasToString("tiled(readonly ptr, bytes<4, 4>)");
        assertThat(object.kernel("tiled").properties())
                .containsEntry(KernelSignature.SHARED_BYTES, "256")
                .containsEntry(KernelSignature.MAX_THREADS, "64")
                .containsEntry(KernelSignature.REQUIRED_BLOCK, "32,2,1")
                .containsEntry(KernelSignature.SUBGROUP_SIZE, "64");
    }

    @Test
    void infersAlignmentsThatGiveTheNotesOffsets() {
        KernelSignature mixed = Samples.read(Samples.hsaco()).getFirst().kernel("mixed");

        assertThat(IntStream.range(0, mixed.parameters().size()).map(mixed::offset))
                .containsExactly(0, 8, 16, 32, 48, 56);
    }

    @Test
    void readsItsOwnBundle() {
        GpuObject object = Samples.read(Samples.bundle()).getFirst();

        assertThat(object.format()).isEqualTo(Format.FATBIN);
        assertThat(object.kernels())
                .isEqualTo(Samples.read(Samples.hsaco()).getFirst().kernels());
    }

    @ParameterizedTest
    @CsvSource({"gfx906,400,4", "gfx1100,500,5", "gfx11-generic,600,6", "gfx1250,600,6"})
    void readsEachVersionAndChipsNewerThanKiln(String chip, String abi, String version) throws IOException {
        GpuObject object = Samples.read(Files.readAllBytes(build(chip, abi))).getFirst();

        assertThat(object.target().chip()).isEqualTo(chip);
        assertThat(object.properties()).containsEntry(CodeObject.VERSION, version);
        assertThat(object.kernel("mixed").argumentBytes()).isEqualTo(57);
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void takesClangsBundleApart(boolean compress) throws IOException {
        Path first = build("gfx942", "500");
        Path second = build("gfx1100", "500");
        Path bundle = folder.resolve("both.fatbin");
        Run.of(
                        Needs.tool("clang-offload-bundler-22"),
                        "--type=o",
                        "--compress=" + compress,
                        "--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx942,"
                                + "hip-amdgcn-amd-amdhsa--gfx1100",
                        "--input=" + Files.createFile(folder.resolve("host")),
                        "--input=" + first,
                        "--input=" + second,
                        "--output=" + bundle)
                .output();

        List<GpuObject> objects = Samples.read(Files.readAllBytes(bundle));

        assertThat(objects).hasToString("[rocdl:gfx942 (binary), rocdl:gfx1100 (binary)]");
        assertThat(objects.getLast().bytes()).isEqualTo(Files.readAllBytes(second));
    }

    @Test
    void refusesEveryTruncation() {
        for (byte[] whole : List.of(Samples.hsaco(), Samples.bundle())) {
            for (int length = 0; length < whole.length; length++) {
                byte[] part = Arrays.copyOf(whole, length);
                assertThatThrownBy(() -> Samples.read(part))
                        .isInstanceOf(InvalidBinaryException.class)
                        .hasMessageContainingAll("k.hsaco", length < 24 ? "again" : "truncated");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"18,190,not a code object", "16,1,has not been linked", "8,9,version 11", "48,255,not the ELF header's"
    })
    void namesWhatIsWrongInTheHeader(int offset, int value, String cause) {
        byte[] bytes = Samples.hsaco();
        bytes[offset] = (byte) value;

        assertThatThrownBy(() -> Samples.read(bytes)).hasMessageContaining(cause);
    }

    @Test
    void refusesAKernelWithNoDescriptor() {
        byte[] bytes = new String(Samples.hsaco(), ISO_8859_1)
                .replace("tiled.kd\0", "other.kd\0")
                .getBytes(ISO_8859_1);

        assertThatThrownBy(() -> Samples.read(bytes)).hasMessageContaining("descriptor tiled.kd is missing");
    }

    private Path build(String chip, String abi) throws IOException {
        String text = new String(Samples.resource("sample.ll"), ISO_8859_1).replace("i32 500", "i32 " + abi);
        Path source = Files.writeString(folder.resolve(chip + ".ll"), text);
        Path object = folder.resolve(chip + ".o");
        Path hsaco = folder.resolve(chip + ".hsaco");
        Run.of(Needs.tool("llc-22"), "-mcpu=" + chip, "-filetype=obj", source, "-o", object)
                .output();
        Run.of(Needs.tool("ld.lld-22"), "-shared", object, "-o", hsaco).output();
        return hsaco;
    }
}
