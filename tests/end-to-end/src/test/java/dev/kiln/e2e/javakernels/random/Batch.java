package dev.kiln.e2e.javakernels.random;

import dev.kiln.gpu.Gpu;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;

/** Some random programs, compiled by javac and loaded. They share one kernel, which costs less than a kernel each. */
public final class Batch implements AutoCloseable {
    private static final String IMPORTS = """
            import static %1$s.Hashes.*;
            import static %1$s.Library.*;
            import %1$s.Library;
            import java.util.*;
            import java.util.function.*;
            """.formatted(Batch.class.getPackageName());

    private final URLClassLoader loader;
    private final Method kernel;

    /** javac refused the source. */
    public static final class NotJavaException extends RuntimeException {
        private static final long serialVersionUID = 1;

        NotJavaException(String message) {
            super(message);
        }
    }

    /** Compiles in a new folder within {@code scratch}. */
    public Batch(List<Syntax> programs, Path scratch) {
        var classes = new StringBuilder(IMPORTS);
        var cases = new StringBuilder();
        for (int i = 0; i < programs.size(); i++) {
            classes.append("class Program%d {%n%s}%n".formatted(i, programs.get(i)));
            cases.append("case %1$d -> Program%1$d.run(a, b); ".formatted(i));
        }
        try {
            Path folder = Files.createTempDirectory(scratch, "batch");
            Path source = Files.writeString(folder.resolve("Programs.java"), classes + entryPoints(cases));
            var errors = new ByteArrayOutputStream();
            String classPath = locationOf(Library.class) + File.pathSeparator + locationOf(Gpu.class);
            if (ToolProvider.getSystemJavaCompiler().run(null, null, errors, "-cp", classPath, source.toString())
                    != 0) {
                throw new NotJavaException(errors.toString(StandardCharsets.UTF_8));
            }
            loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Library.class.getClassLoader()) {
                // The inherited method would close the parent's jars with this loader, under other batches.
                @Override
                public InputStream getResourceAsStream(String name) {
                    InputStream inherited = getParent().getResourceAsStream(name);
                    return inherited != null ? inherited : super.getResourceAsStream(name);
                }
            };
            Class<?> type = loader.loadClass("Programs");
            kernel = type.getMethod("kernel", int.class, long[].class, long[].class, long[].class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the batch lacks its kernel", e);
        }
    }

    /** Returns {@code kernel(int which, long[] a, long[] b, long[] out)}, which has a thread for each element. */
    public Method kernel() {
        return kernel;
    }

    @Override
    public void close() {
        try {
            loader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String entryPoints(CharSequence cases) {
        return """
                public class Programs {
                    public static long run(int which, long a, long b) {
                        return switch (which) { %s default -> 0; };
                    }

                    public static void kernel(int which, long[] a, long[] b, long[] out) {
                        int i = dev.kiln.gpu.Gpu.globalIdX();
                        out[i] = run(which, a[i], b[i]);
                    }
                }
                """.formatted(cases);
    }

    private static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }
}
