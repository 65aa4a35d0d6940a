package dev.kiln.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files that a command reads, under whatever name or link, so that no output replaces one. */
final class InputFiles {
    private final Map<Object, Path> byIdentity = new HashMap<>();

    InputFiles(List<Path> files, List<Path> more) {
        for (List<Path> list : List.of(files, more)) {
            for (Path file : list) {
                Object identity = identity(file);
                if (identity != null) {
                    byIdentity.put(identity, file);
                }
            }
        }
    }

    void protectFrom(Path output) {
        Path input = byIdentity.get(identity(output));
        if (input != null) {
            throw new UsageException(
                    "the output " + output + " would overwrite the input " + input + ". Name another output");
        }
    }

    private static @Nullable Object identity(Path file) {
        try {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                return null;
            }
            return attributes.fileKey() == null ? file.toRealPath() : attributes.fileKey();
        } catch (IOException absent) {
            return null;
        }
    }
}
