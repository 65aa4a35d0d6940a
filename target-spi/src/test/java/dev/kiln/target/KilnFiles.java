package dev.kiln.target;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;

/** A sample binary, and ways to edit its file that go by docs/file-formats.md and not by the writer. */
final class KilnFiles {
    static final GpuBinary SAMPLE = GpuBinary.of(
                    "sample", List.of(object("nvptx:sm_90,O=1"), object("nvptx:sm_90"), object("rocdl:gfx942,daz")))
            .withProperties(Map.of("note", "\u4e2d"));

    private KilnFiles() {}

    private static GpuObject object(String target) {
        var kernel = KernelSignature.of("_Z1k", Parameter.parseList("f32, bare memref<4xf32>, readonly array<i8>"))
                .withName("k<float>")
                .withProperties(Map.of(KernelSignature.REGISTERS, "8"));
        return GpuObject.of(TargetAttribute.parse(target), Format.BINARY, new byte[] {1, 2, 3}, List.of(kernel))
                .withProperties(Map.of(GpuObject.ASSEMBLER, "ptxas"))
                .withWarnings(List.of(Diagnostic.warning("here").at("k.cu", 3, 4), Diagnostic.warning("nowhere")));
    }

    static ByteBuffer view(byte[] file) {
        return ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Makes the length and the checksum true again. */
    static byte[] seal(byte[] file) {
        view(file).putLong(16, file.length);
        var crc = new CRC32C();
        crc.update(file, 0, file.length - 4);
        return view(file).putInt(file.length - 4, (int) crc.getValue()).array();
    }

    static byte[] withSection(String tag) {
        byte[] file = SAMPLE.toBytes();
        byte[] longer = Arrays.copyOf(file, file.length + 10);
        view(longer).position(file.length - 4).put(tag.getBytes(US_ASCII)).putInt(2);
        return seal(longer);
    }
}
