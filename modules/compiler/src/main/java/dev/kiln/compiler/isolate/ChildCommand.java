package dev.kiln.compiler.isolate;

import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.spi.Target;
import dev.kiln.target.tool.Platform;
import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command for a JVM that sees the same Kiln and the same plug-ins as this one. */
final class ChildCommand {
    private static final List<String> FLAGS = List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xms16m",
            "-Xss16m",
            // A crash or a kill must leave no file behind.
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:-UsePerfData");
    private static final List<String> INHERITED_PROPERTIES =
            List.of("kiln.", "org.bytedeco.", "java.library.path", "user.home");
    /** These hold the parent's agents and ports, which a child must not share. */
    private static final List<String> DROPPED_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private ChildCommand() {}

    static ProcessBuilder of(Registry registry, Mailbox mailbox) {
        List<String> command = new ArrayList<>(FLAGS);
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", Platform.executable("java"))
                .toString());
        for (String name : System.getProperties().stringPropertyNames()) {
            if (INHERITED_PROPERTIES.stream().anyMatch(name::startsWith)) {
                command.add("-D" + name + "=" + System.getProperty(name));
            }
        }
        command.add("-Djava.io.tmpdir=" + mailbox.folder());
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("--class-path=" + String.join(File.pathSeparator, classPath(registry)));
        command.addAll(modulePath());
        Module own = ChildMain.class.getModule();
        command.add((isInBootLayer(own) ? "--module=" + own.getName() + "/" : "") + ChildMain.class.getName());
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(DROPPED_VARIABLES);
        return builder;
    }

    private static List<String> modulePath() {
        List<String> arguments = new ArrayList<>();
        String path = System.getProperty("jdk.module.path", "");
        if (!path.isEmpty()) {
            List<String> modules =
                    ModuleLayer.boot().modules().stream().map(Module::getName).toList();
            arguments.add("--module-path=" + path);
            arguments.add("--add-modules=" + String.join(",", modules));
            arguments.add("--enable-native-access=" + String.join(",", modules));
        }
        return arguments;
    }

    /** Kiln's own jar comes first: under an application server, the JVM's class path may hold another version. */
    private static Set<String> classPath(Registry registry) {
        Set<String> entries = new LinkedHashSet<>();
        addOrigin(entries, ChildMain.class);
        addOrigin(entries, Target.class);
        addLoader(entries, ChildMain.class.getClassLoader());
        addLoader(entries, registry.loader());
        registry.targets().forEach(target -> addOrigin(entries, target.getClass()));
        registry.frontends().forEach(frontend -> addOrigin(entries, frontend.getClass()));
        Platform.pathList(System.getProperty("java.class.path", "")).forEach(entry -> entries.add(entry.toString()));
        if (entries.isEmpty()) {
            // An empty class path would mean the working folder.
            entries.add(System.getProperty("java.home"));
        }
        return entries;
    }

    private static void addLoader(Set<String> entries, @Nullable ClassLoader loader) {
        if (loader == null) {
            return;
        }
        addLoader(entries, loader.getParent());
        if (loader instanceof URLClassLoader withUrls) {
            for (URL url : withUrls.getURLs()) {
                toPath(url).ifPresent(entries::add);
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

    private static void addOrigin(Set<String> entries, Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (!isInBootLayer(type.getModule()) && source != null && source.getLocation() != null) {
            toPath(source.getLocation()).ifPresent(entries::add);
        }
    }

    private static Optional<String> toPath(URL url) {
        if (!url.getProtocol().equals("file")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Path.of(url.toURI()).toString());
        } catch (URISyntaxException | IllegalArgumentException notEscaped) {
            return Optional.of(url.getPath());
        }
    }

    private static boolean isInBootLayer(Module module) {
        return ModuleLayer.boot().equals(module.getLayer());
    }
}
