package dev.kiln.compiler.isolate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux's {@code /proc} says about a process. */
final class ProcessFiles {
    private ProcessFiles() {}

    /** Returns 0 if the process has ended, or this is not Linux. */
    static long residentBytes(ProcessHandle process) {
        String size = field(process, "status", "VmRSS:");
        return size.endsWith(" kB") ? 1024 * Long.parseLong(size, 0, size.indexOf(' '), 10) : 0;
    }

    /** Returns the rest of the line that starts with a label, or "". */
    static String field(ProcessHandle process, String file, String label) {
        try {
            for (String line : Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1)) {
                if (line.startsWith(label)) {
                    return line.substring(label.length()).strip();
                }
            }
            return "";
        } catch (IOException endedOrNotLinux) {
            return "";
        }
    }
}
