package dev.kiln.target.tool;

import dev.kiln.target.CompileException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** A private temporary folder for a tool's files, removed on {@link #close()}. For one thread. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;

    private ScratchFolder(Path path) {
        this.path = path;
    }

    /**
     * Creates a folder in {@code java.io.tmpdir}.
     *
     * @throws CompileException if that fails
     */
    public static ScratchFolder create() {
        // Files.createTempDirectory would start SecureRandom, which takes longer than most tools do.
        String name = "kiln-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path path = Path.of(System.getProperty("java.io.tmpdir"), name).toAbsolutePath();
        try {
            if (Platform.isWindows()) {
                Files.createDirectory(path);
            } else {
                Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            return new ScratchFolder(path);
        } catch (IOException e) {
            throw failure("create", path, e);
        }
    }

    /** Returns the folder. */
    public Path path() {
        return path;
    }

    /** Writes a file in the folder, and returns its path. */
    public Path write(String name, byte[] bytes) {
        try {
            return Files.write(path.resolve(name), bytes);
        } catch (IOException e) {
            throw failure("write", path.resolve(name), e);
        }
    }

    /** Reads a file that a tool wrote in the folder. */
    public byte[] read(String name) {
        try {
            return Files.readAllBytes(path.resolve(name));
        } catch (IOException e) {
            throw failure("read", path.resolve(name), e);
        }
    }

    /** Removes the folder and all in it. A second call does nothing. */
    @Override
    public void close() {
        delete(path.toFile());
    }

    private static boolean delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            for (File child : children) {
                delete(child);
            }
        }
        return file.delete();
    }

    private static CompileException failure(String verb, Path path, IOException cause) {
        return new CompileException(
                "cannot " + verb + " the temporary file " + path + ": " + SafeFiles.reason(cause)
                        + ". Free some space, or set java.io.tmpdir to a folder that can be written",
                cause);
    }
}
