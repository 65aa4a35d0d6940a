package dev.kiln.target.tool;

import dev.kiln.target.KilnException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files so that a failure never leaves half of one. Thread-safe: of two writers, the last wins. */
public final class SafeFiles {
    private static final int MAX_LINKS = 40;

    private SafeFiles() {}

    /**
     * Replaces a file in one step, following a link and keeping the permissions. A device or a pipe is written in place.
     *
     * @throws KilnException if that fails; the file is then as it was
     */
    public static void write(Path file, byte[] bytes) {
        try {
            if (Files.isDirectory(file)) {
                throw new KilnException("cannot write " + file + ": it is a folder. Name a file in it");
            } else if (!Files.exists(file)) {
                replace(endOfLinks(file.toAbsolutePath()), bytes);
            } else if (Files.isRegularFile(file)) {
                replace(file.toRealPath(), bytes);
            } else {
                Files.write(file, bytes);
            }
        } catch (NoSuchFileException e) {
            throw new KilnException("cannot write " + file + ": its folder does not exist. Create it first", e);
        } catch (IOException e) {
            throw new KilnException("cannot write " + file + ": " + reason(e), e);
        }
    }

    /** Returns why a file operation failed, in words and without the path. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
        };
    }

    /** A link may name a file that does not exist yet. */
    private static Path endOfLinks(Path file) throws IOException {
        Path end = file;
        for (int followed = 0; Files.isSymbolicLink(end); followed++) {
            if (followed == MAX_LINKS) {
                throw new IOException("its links form a loop");
            }
            end = end.resolveSibling(Files.readSymbolicLink(end));
        }
        return end;
    }

    private static void replace(Path file, byte[] bytes) throws IOException {
        Path partial = file.resolveSibling(
                ".kiln-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
        try {
            Files.write(partial, bytes, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            if (Files.exists(file) && Files.getFileAttributeView(file, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(file));
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
