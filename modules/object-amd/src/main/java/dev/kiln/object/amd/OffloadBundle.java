package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.target.InvalidBinaryException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Clang's container for code objects: a table of offset, size and id, and then the payloads. */
public final class OffloadBundle {
    private static final byte[] MAGIC = "__CLANG_OFFLOAD_BUNDLE__".getBytes(US_ASCII);
    /** HIP ignores this empty entry, but clang writes it and its tools expect it. */
    private static final String HOST_ID = "host-x86_64-unknown-linux-gnu-";

    private static final int ALIGNMENT = 4096;
    private static final int ENTRY_BYTES = 3 * Long.BYTES;

    private OffloadBundle() {}

    /** Returns a bundle that holds one code object. */
    public static byte[] write(CodeObject code) {
        // With the kind hipv4, HIP takes the target from the id; with hip, some versions refuse code object 6.
        byte[] id = ("hipv4-" + TargetId.TRIPLE + "--" + code.target()).getBytes(US_ASCII);
        byte[] payload = code.bytes();
        return ByteBuffer.allocate(ALIGNMENT + payload.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putLong(2)
                .putLong(ALIGNMENT)
                .putLong(0)
                .putLong(HOST_ID.length())
                .put(HOST_ID.getBytes(US_ASCII))
                .putLong(ALIGNMENT)
                .putLong(payload.length)
                .putLong(id.length)
                .put(id)
                .put(ALIGNMENT, payload)
                .array();
    }

    /** Returns whether the bytes start as a bundle does, compressed or not. */
    static boolean hasMagic(byte[] bytes) {
        return isPlain(bytes) || CompressedBundle.hasMagic(bytes);
    }

    /** Returns the code objects, at least one, or throws {@link InvalidBinaryException}. */
    static List<CodeObject> read(byte[] stored, String place) {
        byte[] bytes = isPlain(stored) ? stored : CompressedBundle.expand(stored, place);
        if (!isPlain(bytes)) {
            throw invalid(place, "what it holds compressed is not an offload bundle");
        }
        try {
            return entries(bytes, place);
        } catch (BufferUnderflowException e) {
            throw invalid(place, "it is truncated or corrupted, for its table of entries runs past its end");
        }
    }

    private static List<CodeObject> entries(byte[] bytes, String place) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length);
        List<CodeObject> objects = new ArrayList<>();
        long unclaimed = bytes.length;
        for (int left = atMost(in.getLong(), in.remaining() / ENTRY_BYTES); left > 0; left--) {
            long offset = in.getLong();
            long size = in.getLong();
            byte[] idBytes = new byte[atMost(in.getLong(), in.remaining())];
            in.get(idBytes);
            String id = new String(idBytes, US_ASCII);
            if (offset < 0 || size < 0 || size > bytes.length - offset) {
                throw invalid(
                        place,
                        "it is truncated or corrupted, for an entry lies outside its " + bytes.length + " bytes");
            }
            unclaimed -= size;
            if (unclaimed < 0) {
                throw invalid(place, "its entries overlap");
            }
            if (id.contains("-" + TargetId.TRIPLE + "-") && size > 0) {
                byte[] payload = Arrays.copyOfRange(bytes, (int) offset, (int) (offset + size));
                objects.add(CodeObject.read(payload, "entry " + id + " of " + place));
            }
        }
        if (objects.isEmpty()) {
            throw invalid(place, "it is an offload bundle with no code for " + TargetId.TRIPLE);
        }
        return objects;
    }

    private static boolean isPlain(byte[] bytes) {
        return bytes.length >= MAGIC.length && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    private static int atMost(long count, int limit) {
        if (count < 0 || count > limit) {
            throw new BufferUnderflowException();
        }
        return (int) count;
    }

    static InvalidBinaryException invalid(String place, String problem) {
        return new InvalidBinaryException("cannot read " + place + ": " + problem + ". Copy or compile it again");
    }
}
