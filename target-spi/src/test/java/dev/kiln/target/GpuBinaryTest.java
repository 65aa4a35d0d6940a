package dev.kiln.target;

import static dev.kiln.target.KilnFiles.SAMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuBinaryTest {
    @Test
    void aFileKeepsEverything(@TempDir Path folder) {
        SAMPLE.write(folder.resolve("a.kiln"));

        GpuBinary read = GpuBinary.read(folder.resolve("a.kiln"));

        assertThat(read).isEqualTo(SAMPLE);
        assertThat(read.abiVersion()).isEqualTo(KernelAbi.VERSION);
        assertThat(read.objects().getLast().warnings()).hasToString("[k.cu:3:4: here, nowhere]");
        assertThat(read.toBytes()).isEqualTo(SAMPLE.toBytes());
    }

    /** Written by hand from docs/file-formats.md. Every later Kiln must read it. */
    @Test
    void readsAFileOfVersion1() {
        String hex = """
                894b494c4e0d0a1a 01000000 01000000 0000000000000000
                42494e41 09000000  01000000 62  00000000
                4f424a45 34000000  01000000 74  01000000 63  01000000 01000000 4f 01000000 01000000 32
                                   06000000 62696e617279  00000000  02000000 cafe  00000000
                4b45524e 15000000  01000000 73  01000000 6e  03000000 693332  00000000
                00000000
                """;

        GpuBinary binary = GpuBinary.fromBytes(KilnFiles.seal(HexFormat.of().parseHex(hex.replaceAll("\\s", ""))));

        assertThat(binary).hasToString("b [t:c,O=2 (binary)]");
        assertThat(binary.objects().getFirst().bytes()).containsExactly(0xca, 0xfe);
        assertThat(binary.objects().getFirst().kernel("s")).hasToString("n(i32)");
    }

    @Test
    void everyTruncationIsRefusedAsOne() {
        byte[] file = SAMPLE.toBytes();
        for (int length = 0; length < file.length; length++) {
            assertRefused(Arrays.copyOf(file, length), "is truncated");
        }
        assertRefused(Arrays.copyOf(file, file.length + 1), "is corrupted");
    }

    @Test
    void everyFlippedBitIsRefused() {
        byte[] file = SAMPLE.toBytes();
        for (int at = 0; at < file.length; at++) {
            String cause = at < 8 ? "not a .kiln file" : at >= 16 && at < 24 ? "its header says" : "checksum";
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                byte[] damaged = file.clone();
                damaged[at] ^= (byte) (1 << bit);
                assertRefused(damaged, cause);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"8, file format", "12, kernel ABI"})
    void aNewerVersionIsRefusedWithBothNumbers(int offset, String what) {
        byte[] file = SAMPLE.toBytes();
        int current = KilnFiles.view(file).getInt(offset);
        KilnFiles.view(file).putInt(offset, current + 6);

        assertRefused(KilnFiles.seal(file), what + " version " + (current + 6), "up to version " + current);
    }

    @Test
    void anUnknownSectionIsSkippedOnlyIfItsTagAllows() {
        assertThat(GpuBinary.fromBytes(KilnFiles.withSection("xtra"))).isEqualTo(SAMPLE);
        assertRefused(KilnFiles.withSection("XTRA"), "'XTRA'", "Upgrade Kiln");
        assertRefused(KilnFiles.withSection("KERN"), "malformed");
    }

    @Test
    void survivesJavaSerialisation() throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(SAMPLE);
        }
        byte[] stream = bytes.toByteArray();

        assertThat(new ObjectInputStream(new ByteArrayInputStream(stream)).readObject())
                .isEqualTo(SAMPLE);
        stream[stream.length - 9] ^= 1;
        assertThatThrownBy(() -> new ObjectInputStream(new ByteArrayInputStream(stream)).readObject())
                .hasMessageContaining("checksum");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nvptx:sm_90                          | 1
            sm_90,O=1                            | 0
            '#nvvm.target<chip = "sm_90">'       | 1
            rocdl                                | 2
            """)
    void selectsByAttribute(String wanted, int index) {
        assertThat(SAMPLE.select(TargetAttribute.parse(wanted))).isEqualTo(SAMPLE.select(index));
    }

    @Test
    void aSelectionThatFailsListsTheObjects() {
        assertThatThrownBy(() -> SAMPLE.select(3)).hasMessageContainingAll("no object 3", "rocdl:gfx942,daz");
        assertThatThrownBy(() -> SAMPLE.select(TargetAttribute.parse("sm_90,ftz")))
                .isInstanceOf(KilnException.class)
                .hasMessageContainingAll("sm_90,ftz", "nvptx:sm_90,O=1");
    }

    private static void assertRefused(byte[] file, String... causes) {
        assertThatThrownBy(() -> GpuBinary.fromBytes(file))
                .isInstanceOf(InvalidBinaryException.class)
                .hasMessageContainingAll(causes);
    }
}
