package dev.kiln.target;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;

/** Writes the {@code .kiln} format. Equal binaries give equal bytes. */
final class KilnFileWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    private KilnFileWriter() {}

    static byte[] write(GpuBinary binary) {
        var body = new KilnFileWriter();
        body.section(KilnFile.BINARY, new KilnFileWriter().text(binary.name()).map(binary.properties()));
        for (GpuObject object : binary.objects()) {
            body.object(object);
        }
        int length = KilnFile.HEADER_BYTES + body.out.size() + KilnFile.CHECKSUM_BYTES;
        ByteBuffer file = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        file.putLong(KilnFile.MAGIC)
                .putInt(KilnFile.VERSION)
                .putInt(binary.abiVersion())
                .putLong(length);
        file.put(body.out.toByteArray());
        return file.putInt(KilnFile.checksum(file.array())).array();
    }

    private void object(GpuObject object) {
        var head = new KilnFileWriter()
                .text(object.target().name())
                .text(object.target().chip());
        head.number(object.target().options().size());
        for (var option : object.target().options().entrySet()) {
            head.text(option.getKey()).number(option.getValue().size());
            for (String value : option.getValue()) {
                head.text(value);
            }
        }
        section(
                KilnFile.OBJECT,
                head.text(object.format().toString()).map(object.properties()).bytes(object.bytes()));
        for (KernelSignature kernel : object.kernels()) {
            var row = new KilnFileWriter().text(kernel.symbol()).text(kernel.name());
            section(KilnFile.KERNEL, row.text(kernel.parameterText()).map(kernel.properties()));
        }
        for (Diagnostic warning : object.warnings()) {
            var row = new KilnFileWriter()
                    .text(warning.message())
                    .text(warning.file().orElse(""));
            section(KilnFile.WARNING, row.number(warning.line()).number(warning.column()));
        }
    }

    private void section(String tag, KilnFileWriter payload) {
        out.writeBytes(tag.getBytes(US_ASCII));
        bytes(payload.out.toByteArray());
    }

    private KilnFileWriter map(Map<String, String> entries) {
        number(entries.size());
        for (var entry : entries.entrySet()) {
            text(entry.getKey()).text(entry.getValue());
        }
        return this;
    }

    private KilnFileWriter text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    private KilnFileWriter bytes(byte[] bytes) {
        number(bytes.length);
        out.writeBytes(bytes);
        return this;
    }

    private KilnFileWriter number(int value) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            out.write(value >>> shift);
        }
        return this;
    }
}
