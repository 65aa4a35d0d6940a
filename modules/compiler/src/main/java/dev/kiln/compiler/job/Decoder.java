package dev.kiln.compiler.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.CompileOptions;
import dev.kiln.target.Format;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.TargetAttribute;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads what an {@link Encoder} wrote. Running out of bytes is a {@link BufferUnderflowException}. */
public final class Decoder {
    private final ByteBuffer in;

    public Decoder(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    public long number() {
        return in.getLong();
    }

    /** Reads how many things follow, each of at least one byte. */
    public int count() {
        long count = number();
        if (count < 0 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) count;
    }

    public boolean flag() {
        return in.get() != 0;
    }

    public byte[] bytes() {
        byte[] bytes = new byte[count()];
        in.get(bytes);
        return bytes;
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }

    public Map<String, List<String>> lists() {
        Map<String, List<String>> lists = new TreeMap<>();
        for (int left = count(); left > 0; left--) {
            lists.put(text(), texts());
        }
        return lists;
    }

    public TargetAttribute attribute() {
        TargetAttribute attribute = TargetAttribute.of(text(), text());
        for (var entry : lists().entrySet()) {
            attribute = attribute.with(entry.getKey(), entry.getValue());
        }
        return attribute;
    }

    public GpuObject object() {
        return GpuBinary.fromBytes(bytes()).objects().getFirst();
    }

    public CompileOptions settings() {
        CompileOptions options = CompileOptions.defaults();
        String format = text();
        if (!format.isEmpty()) {
            options = options.withFormat(Format.valueOf(format));
        }
        options = options.withOptLevel((int) number());
        String toolkit = text();
        if (!toolkit.isEmpty()) {
            options = options.withToolkit(Path.of(toolkit));
        }
        return options.withAssembler(text())
                .withToolOptions(texts())
                .withBarePointers(flag())
                .withChecks(flag());
    }
}
