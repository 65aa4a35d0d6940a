package dev.kiln.target.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelSignature;
import dev.kiln.target.Parameter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.StringJoiner;

/** Writes the {@code .kiln} format. Equal binaries give equal bytes. */
public final class KilnFileWriter {
    private KilnFileWriter() {}

    public static byte[] write(GpuBinary binary) {
        var body = new Encoder();
        section(body, KilnFile.BINARY, new Encoder().text(binary.name()).map(binary.properties()));
        for (GpuObject object : binary.objects()) {
            object(body, object);
        }
        byte[] sections = body.toBytes();
        int length = KilnFile.HEADER_BYTES + sections.length + KilnFile.CHECKSUM_BYTES;
        ByteBuffer file = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        file.putLong(KilnFile.MAGIC)
                .putInt(KilnFile.VERSION)
                .putInt(binary.abiVersion())
                .putLong(length)
                .put(sections);
        return file.putInt(KilnFile.checksum(file.array())).array();
    }

    private static void object(Encoder body, GpuObject object) {
        var head = new Encoder().attribute(object.target()).text(object.format().toString());
        section(body, KilnFile.OBJECT, head.map(object.properties()).bytes(object.bytes()));
        for (KernelSignature kernel : object.kernels()) {
            var parameters = new StringJoiner(", ");
            for (Parameter parameter : kernel.parameters()) {
                parameters.add(parameter.toString());
            }
            var row = new Encoder().text(kernel.symbol()).text(kernel.name());
            section(body, KilnFile.KERNEL, row.text(parameters.toString()).map(kernel.properties()));
        }
        for (Diagnostic warning : object.warnings()) {
            var row = new Encoder().text(warning.message()).text(warning.file().orElse(""));
            section(body, KilnFile.WARNING, row.int32(warning.line()).int32(warning.column()));
        }
    }

    private static void section(Encoder body, String tag, Encoder payload) {
        body.raw(tag.getBytes(US_ASCII)).bytes(payload.toBytes());
    }
}
