package dev.kiln.frontend.java.classpath;

import dev.kiln.gpu.Gpu;
import dev.kiln.target.jar.NestedJar;
import dev.kiln.target.tool.Fingerprints;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds those of Kiln's own jars that a kernel's file may use with no class path. Any of them may not be installed. */
public final class KilnJars {
    /** A class from each library that is written as kernels are, and whose bytecode becomes part of them. */
    private static final List<String> LIBRARIES = List.of("dev.kiln.parallel.Block", "dev.kiln.tile.Tile");

    /** A class from each other jar: the file of a kernel often has a main that launches it. */
    private static final List<String> API = List.of(
            "dev.kiln.gpu.Gpu",
            "dev.kiln.Kiln",
            "dev.kiln.runtime.Device",
            "dev.kiln.compiler.Compiler",
            "dev.kiln.target.KernelModule");

    private KilnJars() {}

    /** Returns what javac needs. */
    public static List<URL> all() {
        List<URL> jars = holding(API);
        jars.addAll(holding(LIBRARIES));
        return jars;
    }

    /** Reads a class from the jars whose methods a kernel may call, apart from that of {@link Gpu}. */
    public static byte @Nullable [] readLibraryClass(String internalName, Set<Path> filesRead) throws IOException {
        for (URL jar : holding(LIBRARIES)) {
            byte[] bytes = read(jar, internalName, filesRead);
            if (bytes != null) {
                return bytes;
            }
        }
        return null;
    }

    /** Identifies the libraries if Kiln is in nested jars, since a cache entry can list only files as read. */
    public static String nestedFingerprint() {
        var text = new StringBuilder();
        if (NestedJar.isAt(originOf(Gpu.class))) {
            for (Class<?> type : installed(LIBRARIES)) {
                text.append(' ').append(Fingerprints.ofCode(type));
            }
        }
        return text.toString();
    }

    private static byte @Nullable [] read(URL jar, String internalName, Set<Path> filesRead) throws IOException {
        Path file = ClassPath.fileOf(jar);
        if (file != null) {
            try (var path = new ClassPath(List.of(file), filesRead)) {
                return path.read(internalName + ".class");
            }
        }
        try (NestedJar nested = NestedJar.open(jar)) {
            return nested == null ? null : ClassPath.readAll(nested.classFile(internalName));
        }
    }

    private static List<URL> holding(List<String> classes) {
        List<URL> jars = new ArrayList<>();
        for (Class<?> type : installed(classes)) {
            URL jar = originOf(type);
            if (jar != null) {
                jars.add(jar);
            }
        }
        return jars;
    }

    private static List<Class<?>> installed(List<String> names) {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            try {
                classes.add(Class.forName(name, false, Gpu.class.getClassLoader()));
            } catch (ClassNotFoundException | LinkageError notInstalled) {
                // Any use of it is reported.
            }
        }
        return classes;
    }

    private static @Nullable URL originOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null ? null : source.getLocation();
    }
}
