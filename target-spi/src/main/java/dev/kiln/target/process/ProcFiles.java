package dev.kiln.target.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

/** Reads what Linux says of the machine and its processes, in {@code /proc} and {@code /sys}. */
public final class ProcFiles {
    private ProcFiles() {}

    /**
     * Returns a file up to its first empty line, or "" if it cannot be read, as on another system. In {@code cpuinfo}
     * that is the first processor; the kernel takes time over each further one.
     */
    public static String read(String file) {
        try (var in = new BufferedReader(new FileReader(file, ISO_8859_1))) {
            var text = new StringBuilder();
            for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                text.append(line).append('\n');
            }
            return text.toString();
        } catch (IOException absent) {
            return "";
        }
    }

    /** Returns the rest of the first line that starts with a label, less any colon after the label; or "". */
    public static String field(String text, String label) {
        for (String line : text.split("\n", -1)) {
            if (line.startsWith(label)) {
                String rest = line.substring(label.length()).strip();
                return rest.startsWith(":") ? rest.substring(1).strip() : rest;
            }
        }
        return "";
    }

    /** Returns a file's field of the form {@code label: N kB} in bytes, or 0 if there is none. */
    public static long bytes(String file, String label) {
        String size = field(read(file), label);
        return size.endsWith(" kB") ? 1024 * Long.parseLong(size, 0, size.indexOf(' '), 10) : 0;
    }
}
