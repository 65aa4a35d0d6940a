package dev.kiln.frontend.java.classpath;

import dev.kiln.target.CompileException;
import dev.kiln.target.tool.SafeFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Reads class files from folders and jars, and notes each file whose contents or absence mattered. */
public final class ClassPath implements AutoCloseable {
    private static final int MAX_CLASS_BYTES = 64 << 20;
    private static final int MAX_JAR_BYTES = 512 << 20;

    private final List<Path> entries;
    private final Set<Path> filesRead;
    private final Map<Path, JarFile> jars = new HashMap<>();
    private @Nullable Path packageFolder;
    private String packagePrefix = "";

    public ClassPath(List<Path> entries, Set<Path> filesRead) {
        this.entries = new ArrayList<>(entries);
        this.filesRead = filesRead;
    }

    /** Searches first beside a class's file, and then from the root of its package's folders. */
    public void addFolderOf(Path folder, String className) {
        packageFolder = folder;
        packagePrefix = className.substring(0, className.lastIndexOf('/') + 1);
        entries.addFirst(rootOf(folder, packagePrefix));
    }

    /** Returns the folder above a package's folders, or the folder itself where it is not named after the package. */
    public static Path rootOf(Path folder, String packagePath) {
        Path root = folder.normalize();
        for (String part : List.of(packagePath.split("/", -1)).reversed()) {
            if (!part.isEmpty()) {
                Path parent = root.getParent();
                if (parent == null || !String.valueOf(root.getFileName()).equals(part)) {
                    return folder;
                }
                root = parent;
            }
        }
        return root;
    }

    /** Returns the file or folder of a {@code file:} URL, and null for any other. */
    public static @Nullable Path fileOf(@Nullable URL url) {
        if (url == null || !url.getProtocol().equals("file")) {
            return null;
        }
        try {
            return Path.of(url.toURI());
        } catch (URISyntaxException | IllegalArgumentException unescapedOrRelative) {
            return Path.of(url.getPath());
        }
    }

    public byte @Nullable [] read(String file) throws IOException {
        byte[] bytes = null;
        if (packageFolder != null && file.startsWith(packagePrefix)) {
            bytes = readFromFolder(packageFolder, file.substring(packagePrefix.length()));
        }
        for (int i = 0; bytes == null && i < entries.size(); i++) {
            Path entry = entries.get(i);
            bytes = Files.isRegularFile(entry) ? readFromJar(entry, file) : readFromFolder(entry, file);
        }
        return bytes;
    }

    private byte @Nullable [] readFromFolder(Path folder, String name) throws IOException {
        try {
            Path file = folder.resolve(name);
            if (name.startsWith("/") || name.contains("..")) {
                return null;
            }
            filesRead.add(file);
            return Files.isRegularFile(file) ? readAll(Files.newInputStream(file)) : null;
        } catch (InvalidPathException noSuchFileCanExist) {
            return null;
        }
    }

    private byte @Nullable [] readFromJar(Path path, String name) throws IOException {
        filesRead.add(path);
        JarFile jar = jars.get(path);
        if (jar == null) {
            try {
                jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
            } catch (IOException e) {
                throw new CompileException(
                        "cannot read " + path + " as a jar: " + SafeFiles.reason(e)
                                + ". A class path holds jars and folders",
                        e);
            }
            jars.put(path, jar);
        }
        ZipEntry entry = jar.getEntry(name);
        return entry == null ? null : readAll(jar.getInputStream(entry));
    }

    /** Reads and closes a stream, if there is one. */
    public static byte @Nullable [] readAll(@Nullable InputStream stream) throws IOException {
        try (stream) {
            return stream == null ? null : readClass(stream);
        }
    }

    private static byte[] readClass(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_CLASS_BYTES + 1);
        if (bytes.length > MAX_CLASS_BYTES) {
            throw new IOException("a class file is larger than the limit of 64 MiB");
        }
        return bytes;
    }

    /** Returns the class files of a jar by their internal names, sorted. */
    public static Map<String, byte[]> classesOfJar(String jarName, byte[] jar) {
        Map<String, byte[]> classes = new TreeMap<>();
        long total = 0;
        try (var in = new ZipInputStream(new ByteArrayInputStream(jar))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                String name = entry.getName();
                if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("-info.class")) {
                    byte[] bytes = readClass(in);
                    classes.put(name.substring(0, name.length() - ".class".length()), bytes);
                    total += bytes.length;
                } else {
                    total += in.skip(MAX_JAR_BYTES + 1L);
                }
                if (total > MAX_JAR_BYTES) {
                    throw new IOException("it unpacks to more than the limit of 512 MiB");
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new CompileException(
                    "cannot read " + jarName + " as a jar: " + e.getMessage() + ". Build it again", e);
        }
        if (classes.isEmpty()) {
            throw new CompileException(
                    jarName + " is not a jar, or holds no class file. Pass a jar of compiled classes");
        }
        return classes;
    }

    @Override
    public void close() {
        try {
            for (JarFile jar : jars.values()) {
                jar.close();
            }
            jars.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
