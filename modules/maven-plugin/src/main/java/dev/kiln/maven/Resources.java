package dev.kiln.maven;

import dev.kiln.target.tool.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The files that the plug-in writes. It keeps a list, so that it removes its own stale files and no one else's. */
final class Resources {
    private final Path folder;
    private final Path list;
    private final Set<String> current = new TreeSet<>();

    Resources(Path folder, Path list) {
        this.folder = folder;
        this.list = list;
    }

    /** Writes a resource unless it already has these bytes, which keeps later steps incremental. */
    boolean put(String name, byte[] bytes) throws IOException {
        current.add(name);
        Path file = folder.resolve(name);
        if (Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), bytes)) {
            return false;
        }
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        SafeFiles.write(file, bytes);
        return true;
    }

    /** Removes what an earlier build wrote and this one did not. */
    void removeStale() throws IOException {
        for (String name : Files.exists(list) ? Files.readAllLines(list) : List.<String>of()) {
            if (!current.contains(name)) {
                Files.deleteIfExists(folder.resolve(name));
            }
        }
        Files.createDirectories(Objects.requireNonNull(list.getParent()));
        Files.write(list, current);
    }
}
