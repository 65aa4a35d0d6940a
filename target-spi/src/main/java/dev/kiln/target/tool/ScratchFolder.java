package dev.kiln.target.tool;

import dev.kiln.target.CompileException;
import dev.kiln.target.process.Cleanup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** A private temporary folder for a tool's files, removed on {@link #close()} or when the JVM exits. For one thread. */
public final class ScratchFolder implements AutoCloseable {
    private static final int DELETE_TRIES = 3;

    private final Cleanup<Path> removal;
    private final Path path;

    private ScratchFolder(Cleanup<Path> removal) {
        this.removal = removal;
        path = removal.value();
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
            return new ScratchFolder(Cleanup.of(() -> createPrivate(path), ScratchFolder::remove));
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
        removal.run();
    }

    private static Path createPrivate(Path path) throws IOException {
        return Platform.isWindows()
                ? Files.createDirectory(path)
                : Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** When the JVM exits, the folder's owner may still be adding a file. */
    private static void remove(Path folder) {
        for (int tries = 0; tries < DELETE_TRIES; tries++) {
            if (delete(folder.toFile()) || !Files.exists(folder)) {
                return;
            }
        }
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
