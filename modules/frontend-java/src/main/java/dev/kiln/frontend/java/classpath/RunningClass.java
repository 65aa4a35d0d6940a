package dev.kiln.frontend.java.classpath;

import dev.kiln.target.source.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.CodeSource;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The class file of a class that this JVM has loaded. The JVM does not give its bytecode back, and a build may replace
 * the file at any time, so the bytes that were read first are kept for as long as the class lives.
 */
public final class RunningClass {
    private static final ClassValue<RunningClass> KNOWN = new ClassValue<>() {
        @Override
        protected RunningClass computeValue(Class<?> type) {
            return new RunningClass();
        }
    };

    /** What is known of the file, in the words of a warning. */
    public enum Doubt {
        REBUILT_BEFORE_READING("after this JVM loaded the class, so the kernel has the new code and the JVM the old"),
        REBUILT_SINCE(
                "while this JVM ran. The kernel keeps the old code, as the JVM does unless a debugger swapped it");

        public final String consequence;

        Doubt(String consequence) {
            this.consequence = consequence;
        }
    }

    /** The bytes to use, if there is a file. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Contents(
            byte @Nullable [] bytes, @Nullable Doubt doubt) {}

    private byte @Nullable [] first;
    private boolean firstIsNewer;

    public static Contents read(ClassLoader loader, String internalName) throws IOException {
        String file = internalName + ".class";
        if (Shell.owns(loader)) {
            // Its loader gives the bytes that the JVM runs now.
            return new Contents(ClassPath.readAll(loader.getResourceAsStream(file)), null);
        }
        Class<?> type;
        try {
            // Loading runs none of its code, and settles which version the JVM has.
            type = Class.forName(internalName.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException | LinkageError | SecurityException notLoadable) {
            return new Contents(ClassPath.readAll(loader.getResourceAsStream(file)), null);
        }
        return KNOWN.get(type).read(type, loader, file);
    }

    private synchronized Contents read(Class<?> type, ClassLoader loader, String file) throws IOException {
        Path path = first == null ? pathOf(type, file) : null;
        BasicFileAttributes before = attributes(path);
        byte[] now = ClassPath.readAll(loader.getResourceAsStream(file));
        if (first == null) {
            first = now;
            firstIsNewer = before != null && wasUnread(before, type) && recordsReads(path, before);
        }
        if (firstIsNewer) {
            return new Contents(first, Doubt.REBUILT_BEFORE_READING);
        }
        return new Contents(first, now == null || Arrays.equals(first, now) ? null : Doubt.REBUILT_SINCE);
    }

    /**
     * A file that nobody has read since it was written is not the one that the JVM loaded. Equal times prove that only
     * on the class path: a program may write a class and load it within one tick of the file system's clock.
     */
    private static boolean wasUnread(BasicFileAttributes file, Class<?> type) {
        int order = file.lastAccessTime().compareTo(file.lastModifiedTime());
        return order < 0 || (order == 0 && ClassLoader.getSystemClassLoader().equals(type.getClassLoader()));
    }

    private static boolean recordsReads(@Nullable Path path, BasicFileAttributes before) {
        BasicFileAttributes after = attributes(path);
        return after != null && after.lastAccessTime().compareTo(before.lastAccessTime()) > 0;
    }

    /** Returns the class file or the jar that a class came from. */
    private static @Nullable Path pathOf(Class<?> type, String file) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        Path root = ClassPath.fileOf(source == null ? null : source.getLocation());
        return root != null && Files.isDirectory(root) ? root.resolve(file) : root;
    }

    private static @Nullable BasicFileAttributes attributes(@Nullable Path path) {
        try {
            return path == null ? null : Files.readAttributes(path, BasicFileAttributes.class);
        } catch (IOException gone) {
            return null;
        }
    }
}
