package dev.kiln.frontend.java.classpath;

import dev.kiln.gpu.Gpu;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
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
    public static List<Path> all() {
        List<Path> jars = holding(API);
        jars.addAll(libraries());
        return jars;
    }

    /** Returns the jars whose methods a kernel may call, apart from that of {@link Gpu}. */
    public static List<Path> libraries() {
        return holding(LIBRARIES);
    }

    private static List<Path> holding(List<String> classes) {
        List<Path> jars = new ArrayList<>();
        for (String name : classes) {
            Path jar = holding(name);
            if (jar != null) {
                jars.add(jar);
            }
        }
        return jars;
    }

    private static @Nullable Path holding(String name) {
        try {
            CodeSource jar = Class.forName(name, false, Gpu.class.getClassLoader())
                    .getProtectionDomain()
                    .getCodeSource();
            return ClassPath.fileOf(jar == null ? null : jar.getLocation());
        } catch (ClassNotFoundException | LinkageError notInstalled) {
            return null; // Any use of it is reported.
        }
    }
}
