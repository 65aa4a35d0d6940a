package dev.kiln.compiler.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.TargetAttribute;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Writes values for a {@link Decoder}. Each has its length in front, so different values never give equal bytes. */
public final class Encoder {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    public void number(long value) {
        out.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
    }

    public void flag(boolean value) {
        out.write(value ? 1 : 0);
    }

    public void bytes(byte[] bytes) {
        number(bytes.length);
        out.writeBytes(bytes);
    }

    public void text(String text) {
        bytes(text.getBytes(UTF_8));
    }

    public void texts(List<String> texts) {
        number(texts.size());
        for (String text : texts) {
            text(text);
        }
    }

    public void lists(Map<String, List<String>> lists) {
        number(lists.size());
        for (var entry : lists.entrySet()) {
            text(entry.getKey());
            texts(entry.getValue());
        }
    }

    public void attribute(TargetAttribute attribute) {
        text(attribute.name());
        text(attribute.chip());
        lists(attribute.options());
    }

    public void object(GpuObject object) {
        bytes(GpuBinary.of("", List.of(object)).toBytes());
    }

    /** Writes the options that decide a compile's result, except the libraries. */
    public void settings(CompileOptions options) {
        text(options.isFormatExplicit() ? options.format().name() : "");
        number(options.optLevel());
        text(options.toolkit().isPresent() ? options.toolkit().get().toString() : "");
        text(options.assembler());
        texts(options.toolOptions());
        flag(options.barePointers());
        flag(options.checks());
    }

    public byte[] toBytes() {
        return out.toByteArray();
    }
}
