package dev.kiln.target.tool;

import dev.kiln.target.internal.Wrapper;
import dev.kiln.target.jar.NestedJar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.CodeSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Short texts that change when a tool or a plug-in does, for cache keys. Nothing is loaded or run. Thread-safe. */
public final class Fingerprints {
    private static final ClassValue<String> CODE = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return type.getName() + "@" + build(type);
        }
    };

    /** What each version of a program wraps, so that a cache hit reads no script. */
    private static final Map<String, Optional<Path>> WRAPPED = new ConcurrentHashMap<>();

    private Fingerprints() {}

    /** Returns a file's real path, size and time, or says that it is absent. A wrapper adds what it wraps. */
    public static String ofFile(Path file) {
        return stamp(file, true);
    }

    private static String stamp(Path file, boolean withWrapped) {
        try {
            Path real = file.toRealPath();
            var attributes = Files.readAttributes(real, BasicFileAttributes.class);
            String own = real + ":" + attributes.size() + ":"
                    + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
            if (!withWrapped || attributes.size() > Wrapper.MAX_SCRIPT_BYTES || !Files.isExecutable(real)) {
                return own;
            }
            Optional<Path> wrapped =
                    WRAPPED.computeIfAbsent(own, _ -> Wrapper.of(file).flatMap(Wrapper::wrapped));
            return wrapped.isEmpty() ? own : own + " " + stamp(wrapped.get(), false);
        } catch (IOException absent) {
            return file + ":absent";
        }
    }

    /** Identifies the build of the jar or folder that a class came from. A copy of a jar has the same one. */
    public static String ofCode(Class<?> type) {
        return CODE.get(type);
    }

    private static String build(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null) {
            return declaredVersion(type);
        }
        try (NestedJar nested = NestedJar.open(location)) {
            if (location.getProtocol().equals("file")) {
                return ofFileOrFolder(Path.of(location.toURI()));
            }
            return nested == null ? declaredVersion(type) : ofJar(nested.jar());
        } catch (IOException | UncheckedIOException | URISyntaxException | IllegalArgumentException unreadable) {
            return declaredVersion(type);
        }
    }

    private static String ofFileOrFolder(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            return ofFolder(path);
        }
        try (var zip = new ZipFile(path.toFile())) {
            return ofJar(zip);
        }
    }

    /** A linked image cannot be listed. */
    private static String declaredVersion(Class<?> type) {
        var descriptor = type.getModule().getDescriptor();
        return (descriptor == null ? "" : descriptor.toNameAndVersion()) + ":"
                + type.getPackage().getImplementationVersion() + ":"
                + type.getResource("/" + type.getName().replace('.', '/') + ".class");
    }

    /** The directory of a jar holds each entry's checksum, so nothing is inflated. */
    private static String ofJar(ZipFile zip) {
        long sum = 0;
        for (var entries = zip.entries(); entries.hasMoreElements(); ) {
            ZipEntry entry = entries.nextElement();
            sum = sum * 0x9e3779b97f4a7c15L + entry.getCrc() + (entry.getSize() << 32);
        }
        return Long.toHexString(sum);
    }

    private static String ofFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            long sum = files.filter(Files::isRegularFile)
                    .mapToLong(file -> stamp(file, false).hashCode())
                    .sum();
            return Long.toHexString(sum);
        }
    }
}
