package dev.kiln.llvm.internal;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.net.URL;
import java.net.URLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.bytedeco.javacpp.Loader;

/**
 * The preset's libraries and programs for Linux, with {@link PrivateNames}. They have a folder of their own in JavaCPP's
 * cache, because other programs use the files that JavaCPP unpacks.
 */
final class PrivateCopy {
    /** Part of the folder's name. Raise it when {@link PrivateNames} changes what it writes. */
    private static final int REVISION = 1;

    private PrivateCopy() {}

    /** Unpacks a library under its soname, by which its neighbours in the folder find it. */
    static void library(String name) throws IOException {
        String file = System.mapLibraryName(name);
        var _ = unpack(file, file + "." + PrivateNames.RELEASE);
    }

    /** Returns the preset's file {@code resource} under a name, and unpacks it if it is not there. */
    static Path unpack(String resource, String name) throws IOException {
        URL url = Loader.findResource(PrivateCopy.class, PresetFiles.resource(resource));
        if (url == null) {
            throw new PresetFiles.MissingException();
        }
        URLConnection source = url.openConnection();
        Path folder = Loader.getCacheDir()
                .toPath()
                .resolve("kiln-llvm-" + Llvm.VERSION + "-" + REVISION + "-" + Loader.getPlatform());
        Path file = folder.resolve(name);
        if (!isCurrent(file, source)) {
            // A file lock is per process, so it cannot keep two class loaders apart.
            synchronized (Llvm.PROCESS_LOCK) {
                Files.createDirectories(folder);
                try (var lock = new FileOutputStream(folder.resolve(".lock").toFile());
                        var _ = lock.getChannel().lock()) {
                    if (!isCurrent(file, source)) {
                        write(source, file);
                    }
                }
            }
        }
        return file;
    }

    private static boolean isCurrent(Path file, URLConnection source) {
        long size = file.toFile().length();
        long expected = source.getContentLengthLong();
        // Some class loaders do not know a resource's size.
        return size > 0 && (size == expected || expected < 0);
    }

    private static void write(URLConnection source, Path file) throws IOException {
        Path partial = file.resolveSibling(".part");
        try {
            try (InputStream in = source.getInputStream();
                    OutputStream out = new FileOutputStream(partial.toFile())) {
                in.transferTo(out);
            }
            try (var channel = FileChannel.open(partial, READ, WRITE);
                    var arena = Arena.ofConfined()) {
                PrivateNames.apply(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), arena)
                        .asByteBuffer());
                // The file is later trusted by its size, which may reach the disk before its contents do.
                channel.force(true);
            }
            if (!partial.toFile().setExecutable(true, false)) {
                throw new IOException("it cannot be made executable");
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
