package dev.kiln.llvm.internal;

import dev.kiln.target.CompileException;
import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.SafeFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.javacpp.Loader;
import org.jspecify.annotations.Nullable;

/** Unpacks programs and headers from the LLVM preset into JavaCPP's cache. */
public final class PresetFiles {
    private static final Map<String, Path> UNPACKED = new ConcurrentHashMap<>();

    /** A jar is missing, which no other folder to unpack into would mend. */
    static final class MissingException extends IOException {
        private static final long serialVersionUID = 1L;

        MissingException() {
            super("the jar for " + Loader.getPlatform() + " is missing, or lacks it");
        }
    }

    private PresetFiles() {}

    /** Returns a program under the name {@code alias}, ready to start. */
    public static Path program(String name, String alias, List<String> libraries) {
        Path known = UNPACKED.get(alias);
        if (known != null && Files.exists(known)) {
            return known;
        }
        try {
            Path named =
                    Platform.isLinux() ? privateProgram(name, alias, libraries) : plainProgram(name, alias, libraries);
            UNPACKED.put(alias, named);
            return named;
        } catch (IOException e) {
            throw new CompileException(
                    "cannot unpack " + name + " from org.bytedeco:llvm " + explain(e)
                            + ". Free some space, name a toolkit that has bin/" + alias
                            + ", or a folder to unpack into with the system"
                            + " property org.bytedeco.javacpp.cachedir",
                    e);
        }
    }

    private static Path privateProgram(String name, String alias, List<String> libraries) throws IOException {
        for (String library : libraries) {
            PrivateCopy.library(library);
        }
        return PrivateCopy.unpack(name, alias);
    }

    private static Path plainProgram(String name, String alias, List<String> libraries) throws IOException {
        Path program = unpack(Platform.executable(name));
        if (!Files.isExecutable(program) && !program.toFile().setExecutable(true, false)) {
            throw new IOException("it cannot be made executable");
        }
        for (String library : Platform.isWindows() ? List.<String>of() : libraries) {
            var _ = unpack(System.mapLibraryName(library));
        }
        return link(program, Platform.executable(alias));
    }

    /** Returns a folder of the preset, with all that is in it. */
    public static Path folder(String name) {
        Path known = UNPACKED.get(name);
        if (known != null && Files.exists(known)) {
            return known;
        }
        try {
            Path folder = unpack(name + "/");
            UNPACKED.put(name, folder);
            return folder;
        } catch (IOException e) {
            throw new CompileException(
                    "cannot unpack " + name + " from org.bytedeco:llvm " + explain(e) + ". Free some space, or name a"
                            + " folder to unpack into with the system property org.bytedeco.javacpp.cachedir",
                    e);
        }
    }

    /** Returns why LLVM's libraries cannot be unpacked, if so. JavaCPP hides that, and reports a library as missing. */
    static Optional<String> unpackingFault() {
        try {
            for (String library : List.of("LLVM", "LTO", "Remarks", "jniLLVM")) {
                cache(System.mapLibraryName(library));
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(explain(e));
        }
    }

    static String explain(IOException failure) {
        String place;
        try {
            place = Loader.getCacheDir().toString();
        } catch (IOException noFolder) {
            place = "JavaCPP's cache";
        }
        return "into " + place + ": " + SafeFiles.reason(failure);
    }

    private static Path unpack(String name) throws IOException {
        File file = cache(name);
        if (file == null) {
            throw new MissingException();
        }
        return file.toPath();
    }

    private static @Nullable File cache(String name) throws IOException {
        // JavaCPP's file lock is per process, so it cannot keep two class loaders apart.
        synchronized (Llvm.PROCESS_LOCK) {
            return Loader.cacheResource(PresetFiles.class, resource(name));
        }
    }

    static String resource(String name) {
        return "/org/bytedeco/llvm/" + Loader.getPlatform() + "/" + name;
    }

    private static Path link(Path file, String name) throws IOException {
        Path link = file.resolveSibling(name);
        try {
            return Files.exists(link, LinkOption.NOFOLLOW_LINKS)
                    ? link
                    : Files.createSymbolicLink(link, file.getFileName());
        } catch (FileAlreadyExistsException anotherProcessMadeIt) {
            return link;
        }
    }
}
