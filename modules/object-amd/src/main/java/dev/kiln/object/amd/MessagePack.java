package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the MessagePack in a code object's note, as {@link Map} with string keys, {@link List}, {@link String},
 * {@link Long} and {@link Boolean}. Nil, floats, byte strings and extensions, which Kiln never needs, are skipped.
 */
final class MessagePack {
    /** AMD's own metadata is five deep. */
    static final int MAX_DEPTH = 32;
    /** Enough for some 50,000 kernels. It bounds the heap that a hostile note can take. */
    static final int MAX_VALUES = 1 << 23;

    private static final Object SKIPPED = new Object();

    private final ByteBuffer in;
    private int values;

    private MessagePack(ByteBuffer in) {
        this.in = in.slice().order(ByteOrder.BIG_ENDIAN);
    }

    /** Reads one value, or throws {@link IllegalArgumentException} with a clause that says what is wrong. */
    static Object read(ByteBuffer bytes) {
        try {
            return new MessagePack(bytes).value(0);
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("it ends too soon", e);
        }
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("it is nested more than " + MAX_DEPTH + " deep");
        }
        if (++values > MAX_VALUES) {
            throw new IllegalArgumentException("it has more than " + MAX_VALUES + " values");
        }
        byte first = in.get();
        if (first >= -32) {
            return (long) first;
        }
        int tag = first & 0xff;
        return switch (tag >> 4) {
            case 0x8 -> map(tag & 0xf, depth);
            case 0x9 -> list(tag & 0xf, depth);
            case 0xa, 0xb -> string(tag & 0x1f);
            default -> tagged(tag, depth);
        };
    }

    private Object tagged(int tag, int depth) {
        return switch (tag) {
            case 0xc0 -> SKIPPED;
            case 0xc2, 0xc3 -> tag == 0xc3;
            case 0xc4, 0xc5, 0xc6 -> skip(unsigned(1 << (tag - 0xc4)));
            case 0xc7, 0xc8, 0xc9 -> skip(1 + unsigned(1 << (tag - 0xc7)));
            case 0xca, 0xcb -> skip(4L << (tag - 0xca));
            case 0xcc, 0xcd, 0xce, 0xcf -> unsigned(1 << (tag - 0xcc));
            case 0xd0, 0xd1, 0xd2, 0xd3 -> signed(1 << (tag - 0xd0));
            case 0xd4, 0xd5, 0xd6, 0xd7, 0xd8 -> skip(1 + (1L << (tag - 0xd4)));
            case 0xd9, 0xda, 0xdb -> string(unsigned(1 << (tag - 0xd9)));
            case 0xdc, 0xdd -> list(unsigned(2 << (tag - 0xdc)), depth);
            case 0xde, 0xdf -> map(unsigned(2 << (tag - 0xde)), depth);
            default -> throw new IllegalArgumentException("it has the reserved tag 0x" + Integer.toHexString(tag));
        };
    }

    private Map<String, Object> map(long count, int depth) {
        Map<String, Object> map = new HashMap<>();
        for (int left = fitting(count); left > 0; left--) {
            Object key = value(depth + 1);
            Object value = value(depth + 1);
            if (key instanceof String name) {
                map.put(name, value);
            }
        }
        return map;
    }

    private List<Object> list(long count, int depth) {
        List<Object> list = new ArrayList<>();
        for (int left = fitting(count); left > 0; left--) {
            list.add(value(depth + 1));
        }
        return list;
    }

    private String string(long length) {
        byte[] bytes = new byte[fitting(length)];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    private Object skip(long length) {
        in.position(in.position() + fitting(length));
        return SKIPPED;
    }

    private long unsigned(int bytes) {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            value = (value << Byte.SIZE) | (in.get() & 0xff);
        }
        return value;
    }

    private long signed(int bytes) {
        int unused = Long.SIZE - Byte.SIZE * bytes;
        return (unsigned(bytes) << unused) >> unused;
    }

    /** Each item takes at least a byte, so a false count is caught before anything is allocated for it. */
    private int fitting(long count) {
        if (count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) count;
    }
}
