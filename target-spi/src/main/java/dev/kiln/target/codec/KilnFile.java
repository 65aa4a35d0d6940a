package dev.kiln.target.codec;

import java.util.zip.CRC32C;

/** The constants of the {@code .kiln} format, which docs/file-formats.md describes. */
final class KilnFile {
    /** 0x89, "KILN", CR, LF, 0x1a: like PNG's, it shows a file that was copied as text. */
    static final long MAGIC = 0x1a0a0d4e4c494b89L;

    static final int VERSION = 1;
    static final int HEADER_BYTES = 24;
    static final int TAG_BYTES = 4;
    static final int CHECKSUM_BYTES = 4;

    // A reader must know a tag that starts with a capital, and skips any other that it does not know.
    static final String BINARY = "BINA";
    static final String OBJECT = "OBJE";
    static final String KERNEL = "KERN";
    static final String WARNING = "warn";

    private KilnFile() {}

    static int checksum(byte[] file) {
        var crc = new CRC32C();
        crc.update(file, 0, file.length - CHECKSUM_BYTES);
        return (int) crc.getValue();
    }
}
