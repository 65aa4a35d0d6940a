package dev.kiln.maven;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Serves a project's class files to the compiler, and notes which ones it read. It runs none of them. */
final class RecordingLoader extends URLClassLoader {
    private final Set<String> read = ConcurrentHashMap.newKeySet();

    private RecordingLoader(URL[] classPath) {
        super(classPath, getPlatformClassLoader());
    }

    static RecordingLoader of(List<String> classPath) throws IOException {
        return new RecordingLoader(urls(classPath));
    }

    static URL[] urls(List<String> classPath) throws IOException {
        URL[] urls = new URL[classPath.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(classPath.get(i)).toUri().toURL();
        }
        return urls;
    }

    Set<String> read() {
        return Set.copyOf(read);
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        read.add(name);
        return super.getResourceAsStream(name);
    }
}
