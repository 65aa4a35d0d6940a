package dev.kiln.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;

/** Reads what Linux tells of the machine. */
public final class ProcFiles {
    /** Enough for the first processor. The kernel takes time over each further one. */
    private static final int MAX_BYTES = 4096;

    private ProcFiles() {}

    /** Returns the start of a file, or "" if it cannot be read. */
    public static String read(String file) {
        try (var in = new FileInputStream(file)) {
            byte[] bytes = new byte[MAX_BYTES];
            return new String(bytes, 0, in.readNBytes(bytes, 0, MAX_BYTES), ISO_8859_1);
        } catch (IOException absent) {
            return "";
        }
    }

    /** Returns the value on the first line of the form {@code key : value}, or "". */
    public static String field(String text, String key) {
        for (String line : text.split("\n", -1)) {
            int colon = line.indexOf(':');
            if (colon > 0 && line.substring(0, colon).strip().equals(key)) {
                return line.substring(colon + 1).strip();
            }
        }
        return "";
    }
}
