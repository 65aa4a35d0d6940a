package dev.kiln.target.codec;

import dev.kiln.target.KilnException;
import dev.kiln.target.internal.IrTextLimit;
import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Reads an input into memory, within a limit. */
public final class WholeFiles {
    private static final int LIMIT = 1 << 30;

    private WholeFiles() {}

    public static byte[] read(Path file) {
        if (Files.isDirectory(file)) {
            throw new KilnException("cannot read " + file + ": it is a folder. Name a file in it");
        }
        try (InputStream in = Files.newInputStream(file)) {
            long size = Files.size(file);
            if (size > LIMIT) {
                throw tooLarge(file);
            }
            if (size > IrTextLimit.CHARACTERS
                    && file.toString().toLowerCase(Locale.ROOT).endsWith(".ll")) {
                try (InputStream text = Files.newInputStream(file)) {
                    IrTextLimit.check(file.toString(), size, text);
                }
            }
            // A device or a pipe has no size, so the read has a limit too.
            byte[] bytes = in.readNBytes(LIMIT);
            if (in.read() >= 0) {
                throw tooLarge(file);
            }
            return bytes;
        } catch (IOException e) {
            throw new KilnException("cannot read " + file + ": " + SafeFiles.reason(e), e);
        }
    }

    private static KilnException tooLarge(Path file) {
        return new KilnException("cannot read " + file + ": it is larger than the limit of 1 GiB");
    }
}
