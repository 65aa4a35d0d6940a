package dev.kiln.target.jar;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** A jar or a folder of classes inside a jar, as Spring Boot packs them. Only the handler of its URL can open it. */
public final class NestedJar implements Closeable {
    private static final String SUFFIX = ".class";

    private final JarFile jar;
    private final String folder;

    private NestedJar(JarFile jar, String folder) {
        this.jar = jar;
        this.folder = folder;
    }

    public static boolean isAt(@Nullable URL url) {
        return url != null && url.getProtocol().equals("jar");
    }

    /** Returns null if there is no jar to open, which a class loader passes over too. */
    public static @Nullable NestedJar open(URL url) {
        try {
            if (!isAt(url) || !(url.openConnection() instanceof JarURLConnection connection)) {
                return null;
            }
            // A cached jar is shared with the class loader, and must not be closed.
            connection.setUseCaches(false);
            String folder = connection.getEntryName();
            return new NestedJar(connection.getJarFile(), folder == null ? "" : folder);
        } catch (IOException absent) {
            return null;
        }
    }

    /** Returns the whole jar, which closes with this. */
    public JarFile jar() {
        return jar;
    }

    /** Returns the internal names of its classes. */
    public List<String> classNames() {
        List<String> names = new ArrayList<>();
        for (var entries = jar.entries(); entries.hasMoreElements(); ) {
            String name = entries.nextElement().getName();
            if (name.startsWith(folder) && name.endsWith(SUFFIX)) {
                names.add(name.substring(folder.length(), name.length() - SUFFIX.length()));
            }
        }
        return names;
    }

    public @Nullable InputStream classFile(String internalName) throws IOException {
        JarEntry entry = jar.getJarEntry(folder + internalName + SUFFIX);
        return entry == null ? null : jar.getInputStream(entry);
    }

    @Override
    public void close() throws IOException {
        jar.close();
    }
}
