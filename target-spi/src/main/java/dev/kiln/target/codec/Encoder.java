package dev.kiln.target.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;

/**
 * Writes values for a {@link Decoder}, little-endian. Each has its length in front, so different values never give equal
 * bytes. The {@code .kiln} format is made of these forms, so none may change.
 */
public final class Encoder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public Encoder int32(int value) {
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            out.write(value >>> shift);
        }
        return this;
    }

    public Encoder int64(long value) {
        return int32((int) value).int32((int) (value >>> Integer.SIZE));
    }

    public Encoder flag(boolean value) {
        out.write(value ? 1 : 0);
        return this;
    }

    /** Writes bytes whose number the reader knows. */
    Encoder raw(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    public Encoder bytes(byte[] bytes) {
        return int32(bytes.length).raw(bytes);
    }

    public Encoder text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    public Encoder texts(List<String> texts) {
        int32(texts.size());
        for (String text : texts) {
            text(text);
        }
        return this;
    }

    Encoder map(Map<String, String> entries) {
        int32(entries.size());
        for (var entry : entries.entrySet()) {
            text(entry.getKey()).text(entry.getValue());
        }
        return this;
    }

    public Encoder lists(Map<String, List<String>> lists) {
        int32(lists.size());
        for (var entry : lists.entrySet()) {
            text(entry.getKey()).texts(entry.getValue());
        }
        return this;
    }

    public Encoder attribute(TargetAttribute attribute) {
        return text(attribute.name()).text(attribute.chip()).lists(attribute.options());
    }

    /** Writes all of a module but its class loader. */
    public Encoder module(KernelModule module) {
        return text(module.language()).text(module.name()).bytes(module.bytes()).lists(module.options());
    }

    public Encoder object(GpuObject object) {
        return bytes(GpuBinary.of("", List.of(object)).toBytes());
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }
}
