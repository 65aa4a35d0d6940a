package dev.kiln.target.store;

import dev.kiln.target.tool.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Cached code is run, so it is kept where no other user can write. */
final class PrivateFolder {
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    private PrivateFolder() {}

    /** Creates the folder and any missing parent, for their owner alone. */
    static void create(Path folder) throws IOException {
        Files.createDirectories(folder, permissions("rwx------"));
    }

    /** Creates a new file for its owner alone. */
    static void write(Path file, byte[] bytes) throws IOException {
        Files.createFile(file, permissions("rw-------"));
        Files.write(file, bytes);
    }

    /** Returns whether the folder is this user's, and nobody else may write in it. */
    static boolean isPrivate(Path folder) throws IOException {
        if (Platform.isWindows()) {
            return Files.isDirectory(folder);
        }
        Map<String, Object> attributes = Files.readAttributes(folder, "unix:mode,uid");
        // A container's user often has a number and no name.
        boolean own = Platform.isLinux()
                ? Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(attributes.get("uid"))
                : Files.getOwner(folder).getName().equals(System.getProperty("user.name"));
        return own && attributes.get("mode") instanceof Integer mode && (mode & WRITABLE_BY_OTHERS) == 0;
    }

    private static FileAttribute<?>[] permissions(String permissions) {
        return Platform.isWindows()
                ? new FileAttribute<?>[0]
                : new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                };
    }
}
