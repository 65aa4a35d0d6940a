package dev.kiln.compiler.isolate;

import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Platform;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where this JVM has Kiln and its plug-ins from, apart from the module path. */
final class ChildPath {
    /** Each is a file's path, or the URL of a jar or folder inside a jar. */
    private final Set<String> entries = new LinkedHashSet<>();

    /** Kiln's own jar comes first: under an application server, the JVM's class path may hold another version. */
    ChildPath(Registry registry) {
        addOrigin(ChildMain.class);
        addOrigin(Target.class);
        addLoader(ChildMain.class.getClassLoader());
        addLoader(registry.loader());
        registry.targets().forEach(target -> addOrigin(target.getClass()));
        registry.frontends().forEach(frontend -> addOrigin(frontend.getClass()));
        entries.addAll(ofThisJvm());
    }

    static List<String> ofThisJvm() {
        return Platform.pathList(System.getProperty("java.class.path", "")).stream()
                .map(Path::toString)
                .toList();
    }

    static boolean isInBootLayer(Module module) {
        return ModuleLayer.boot().equals(module.getLayer());
    }

    boolean hasNested() {
        return entries.stream().anyMatch(ChildPath::isNested);
    }

    /** Returns the entries that a class path can hold. */
    List<String> files() {
        return entries.stream().filter(entry -> !isNested(entry)).toList();
    }

    List<String> urls() {
        return entries.stream()
                .map(entry -> isNested(entry) ? entry : Path.of(entry).toUri().toString())
                .toList();
    }

    private static boolean isNested(String entry) {
        return entry.startsWith("jar:");
    }

    private void addLoader(@Nullable ClassLoader loader) {
        if (loader == null) {
            return;
        }
        addLoader(loader.getParent());
        if (loader instanceof URLClassLoader withUrls) {
            for (URL url : withUrls.getURLs()) {
                add(url);
            }
        }
        ModuleLayer layer = ChildMain.class.getModule().getLayer();
        if (layer != null && !layer.equals(ModuleLayer.boot())) {
            for (var module : layer.configuration().modules()) {
                module.reference()
                        .location()
                        .filter(uri -> "file".equals(uri.getScheme()))
                        .ifPresent(uri -> entries.add(Path.of(uri).toString()));
            }
        }
    }

    private void addOrigin(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (!isInBootLayer(type.getModule()) && source != null && source.getLocation() != null) {
            add(source.getLocation());
        }
    }

    private void add(URL url) {
        if (url.getProtocol().equals("jar")) {
            entries.add(url.toString());
        } else if (url.getProtocol().equals("file")) {
            try {
                entries.add(Path.of(url.toURI()).toString());
            } catch (URISyntaxException | IllegalArgumentException notEscaped) {
                entries.add(url.getPath());
            }
        }
    }
}
