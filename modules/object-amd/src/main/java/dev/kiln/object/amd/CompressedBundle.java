package dev.kiln.object.amd;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.InflaterInputStream;

/** The wrapper that {@code --offload-compress} puts around a bundle. */
final class CompressedBundle {
    private static final byte[] MAGIC = "CCOB".getBytes(US_ASCII);
    private static final int ZLIB = 0;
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
            if (version < 1 || version > 3) {
                throw OffloadBundle.invalid(place, "it is a compressed bundle of the unknown version " + version);
            }
            long total = version == 1 ? bytes.length : size(in, version);
            long expanded = size(in, version);
            in.getLong(); // A hash, which the compressed stream's own checksum makes needless.
            if (total > bytes.length || total < in.position()) {
                throw new BufferUnderflowException();
            }
            if (expanded < 0 || expanded > MAX_BYTES) {
                throw OffloadBundle.invalid(place, "it expands to more than the limit of 256 MiB");
            }
            if (method != ZLIB) {
                throw OffloadBundle.invalid(place, "it is compressed with zstd, which Kiln does not read");
            }
            var packed = new ByteArrayInputStream(bytes, in.position(), (int) total - in.position());
            try (InputStream stream = new InflaterInputStream(packed)) {
                byte[] plain = stream.readNBytes((int) expanded);
                if (plain.length != expanded || stream.read() >= 0) {
                    throw OffloadBundle.invalid(place, "it does not expand to the size in its header");
                }
                return plain;
            }
        } catch (BufferUnderflowException | IOException e) {
            throw OffloadBundle.invalid(place, "it is a compressed bundle that is truncated or corrupted");
        }
    }

    private static long size(ByteBuffer in, int version) {
        return version < 3 ? Integer.toUnsignedLong(in.getInt()) : in.getLong();
    }
}
