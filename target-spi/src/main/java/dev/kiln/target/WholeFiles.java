package dev.kiln.target;

import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads an input into memory, within a limit. */
final class WholeFiles {
    private static final int LIMIT = 1 << 30;

    private WholeFiles() {}

    static byte[] read(Path file) {
        if (Files.isDirectory(file)) {
            throw new KilnException("cannot read " + file + ": it is a folder. Name a file in it");
        }
        try (InputStream in = Files.newInputStream(file)) {
            // A device or a pipe has no size, so the read has a limit too.
            byte[] bytes = Files.size(file) > LIMIT ? null : in.readNBytes(LIMIT);
            if (bytes == null || in.read() >= 0) {
                throw new KilnException("cannot read " + file + ": it is larger than the limit of 1 GiB");
            }
            return bytes;
        } catch (IOException e) {
            throw new KilnException("cannot read " + file + ": " + SafeFiles.reason(e), e);
        }
    }
}
