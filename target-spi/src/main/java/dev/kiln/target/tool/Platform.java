package dev.kiln.target.tool;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What differs between operating systems. Only Linux on x86-64 is tested. Thread-safe. */
public final class Platform {
    private static final String OS = System.getProperty("os.name", "");

    private Platform() {}

    /** Returns whether this is Windows. */
    public static boolean isWindows() {
        return OS.startsWith("Windows");
    }

    /** Returns whether this is Linux. */
    public static boolean isLinux() {
        return OS.equals("Linux");
    }

    /** Returns a program's file name. */
    public static String executable(String name) {
        return isWindows() ? name + ".exe" : name;
    }

    /** Splits a list such as {@code PATH} into absolute paths, leaving out empty and malformed entries. */
    public static List<Path> pathList(String list) {
        List<Path> paths = new ArrayList<>();
        for (String entry : list.split(File.pathSeparator, -1)) {
            if (!entry.isEmpty()) {
                parse(entry).ifPresent(paths::add);
            }
        }
        return paths;
    }

    private static Optional<Path> parse(String entry) {
        try {
            return Optional.of(Path.of(entry).toAbsolutePath());
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Returns the folder of Kiln's caches: {@code KILN_CACHE_DIR}, or else {@code kiln} in the XDG cache folder. */
    public static Path cacheFolder() {
        String own = System.getenv().getOrDefault("KILN_CACHE_DIR", "");
        if (!own.isEmpty()) {
            return Path.of(own).toAbsolutePath();
        }
        String shared = System.getenv().getOrDefault(isWindows() ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "");
        if (!shared.isEmpty() && Path.of(shared).isAbsolute()) {
            return Path.of(shared, "kiln");
        }
        String home = System.getenv().getOrDefault("HOME", "");
        return Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".cache", "kiln");
    }
}
