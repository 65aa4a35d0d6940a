package dev.kiln.compiler.cache;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * Stands for some bytes in a key or an entry. Small contents stand for themselves, because the first SHA-256 in a
 * process takes longer than the rest of a cache hit.
 */
final class Content {
    private static final int MAX_LITERAL_BYTES = 32 * 1024;
    private static final byte ABSENT = 0;
    private static final byte LITERAL = 1;
    private static final byte DIGEST = 2;

    private Content() {}

    static byte[] of(byte[] bytes) {
        return bytes.length <= MAX_LITERAL_BYTES ? tagged(LITERAL, bytes) : tagged(DIGEST, sha256().digest(bytes));
    }

    /** A file that cannot be read has a value too, since its absence may be what mattered. */
    static byte[] of(Path file) {
        if (!Files.isRegularFile(file)) {
            return new byte[] {ABSENT};
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] chunk = in.readNBytes(MAX_LITERAL_BYTES + 1);
            if (chunk.length <= MAX_LITERAL_BYTES) {
                return tagged(LITERAL, chunk);
            }
            MessageDigest digest = sha256();
            for (int read = chunk.length; read > 0; read = in.read(chunk)) {
                digest.update(chunk, 0, read);
            }
            return tagged(DIGEST, digest.digest());
        } catch (IOException unreadable) {
            return new byte[] {ABSENT};
        }
    }

    private static byte[] tagged(byte tag, byte[] bytes) {
        return ByteBuffer.allocate(1 + bytes.length).put(tag).put(bytes).array();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
