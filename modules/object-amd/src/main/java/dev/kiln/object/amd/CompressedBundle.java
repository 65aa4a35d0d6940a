package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.kiln.object.common.compress.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.InflaterInputStream;

/** The wrapper that clang's {@code --offload-compress} puts around a bundle. */
final class CompressedBundle {
    private static final byte[] MAGIC = "CCOB".getBytes(US_ASCII);
    private static final int ZLIB = 0;
    private static final int ZSTD = 1;
    private static final int MAX_BYTES = 1 << 28;

    private CompressedBundle() {}

    static boolean hasMagic(byte[] bytes) {
        return bytes.length >= MAGIC.length && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    static byte[] expand(byte[] bytes, String place) {
        try {
            ByteBuffer in =
                    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).position(MAGIC.length);
            int version = in.getChar();
            int method = in.getChar();
            if (version < 1 || version > 3 || method > ZSTD) {
                throw OffloadBundle.invalid(
                        place, "its compression, version " + version + " and method " + method + ", is unknown");
            }
            long stored = version == 1 ? bytes.length : size(in, version);
            long expanded = size(in, version);
            long hash = in.getLong();
            if (stored > bytes.length || stored < in.position()) {
                throw new BufferUnderflowException();
            }
            if (expanded < 0 || expanded > MAX_BYTES) {
                throw OffloadBundle.invalid(place, "it expands to more than the limit of 256 MiB");
            }
            byte[] packed = Arrays.copyOfRange(bytes, in.position(), (int) stored);
            byte[] plain = method == ZLIB ? inflate(packed, (int) expanded) : Zstd.decompress(packed, (int) expanded);
            if (hash(plain) != hash) {
                throw OffloadBundle.invalid(place, "it is corrupted, for what it expands to does not match its hash");
            }
            return plain;
        } catch (BufferUnderflowException | IOException | DataFormatException e) {
            throw OffloadBundle.invalid(place, "it is a compressed bundle that is truncated or corrupted");
        }
    }

    private static long size(ByteBuffer in, int version) {
        return version < 3 ? Integer.toUnsignedLong(in.getInt()) : in.getLong();
    }

    private static byte[] inflate(byte[] packed, int size) throws IOException {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            return in.readNBytes(size);
        }
    }

    private static long hash(byte[] plain) {
        try {
            byte[] digest = MessageDigest.getInstance("MD5").digest(plain);
            return ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM has no MD5, which a compressed bundle is checked with", e);
        }
    }
}
