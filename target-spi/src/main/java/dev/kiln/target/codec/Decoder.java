package dev.kiln.target.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.GpuBinary;
import dev.kiln.target.GpuObject;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads what an {@link Encoder} wrote. Running out of bytes is a {@link BufferUnderflowException}. */
public final class Decoder {
    private static final int MAX_TARGET_KEYS = 1024;

    private final ByteBuffer in;

    public Decoder(byte[] bytes) {
        this(ByteBuffer.wrap(bytes));
    }

    Decoder(ByteBuffer bytes) {
        in = bytes.order(ByteOrder.LITTLE_ENDIAN);
    }

    boolean hasMore() {
        return in.hasRemaining();
    }

    public int int32() {
        return in.getInt();
    }

    public long int64() {
        return in.getLong();
    }

    /** Reads how many things follow, each of at least one byte. */
    public int count() {
        int count = int32();
        if (count < 0 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return count;
    }

    public boolean flag() {
        return in.get() != 0;
    }

    byte[] raw(int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    public byte[] bytes() {
        return raw(count());
    }

    /** Returns a reader of what {@link #bytes} would copy. */
    Decoder nested() {
        int length = count();
        var part = new Decoder(in.slice(in.position(), length));
        in.position(in.position() + length);
        return part;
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

    SortedMap<String, String> map() {
        SortedMap<String, String> entries = new TreeMap<>();
        for (int left = count(); left > 0; left--) {
            entries.put(text(), text());
        }
        return entries;
    }

    private Map<String, List<String>> lists() {
        Map<String, List<String>> lists = new TreeMap<>();
        for (int left = count(); left > 0; left--) {
            lists.put(text(), texts());
        }
        return lists;
    }

    public TargetAttribute attribute() {
        TargetAttribute attribute = TargetAttribute.of(text(), text());
        Map<String, List<String>> options = lists();
        // Each key copies the attribute, so a damaged file could cost quadratic time.
        if (options.size() > MAX_TARGET_KEYS) {
            throw new IllegalArgumentException("a target has " + options.size() + " keys");
        }
        for (var entry : options.entrySet()) {
            attribute = attribute.with(entry.getKey(), entry.getValue());
        }
        return attribute;
    }

    public KernelModule module() {
        KernelModule module = KernelModule.of(text(), text(), bytes());
        for (var option : lists().entrySet()) {
            module = module.withOption(option.getKey(), option.getValue());
        }
        return module;
    }

    public GpuObject object() {
        return GpuBinary.fromBytes(bytes()).objects().getFirst();
    }
}
