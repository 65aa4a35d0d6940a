package dev.kiln.compiler.isolate;

import dev.kiln.compiler.plugin.Registry;
import dev.kiln.target.tool.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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

    private static final String URL_HANDLERS = "java.protocol.handler.pkgs";

    private ChildCommand() {}

    static ProcessBuilder of(Registry registry, Mailbox mailbox) throws IOException {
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
        command.addAll(modulePath());
        command.addAll(program(new ChildPath(registry), mailbox));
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

    private static List<String> program(ChildPath path, Mailbox mailbox) throws IOException {
        Module own = ChildMain.class.getModule();
        String main = ChildMain.class.getName();
        if (ChildPath.isInBootLayer(own)) {
            return List.of(classPath(path.files()), "--module=" + own.getName() + "/" + main);
        }
        if (!path.hasNested()) {
            return List.of(classPath(path.files()), main);
        }
        // The handlers of nested URLs are on this JVM's class path, and a property names their packages.
        List<String> outer = new ArrayList<>(ChildPath.ofThisJvm());
        outer.addFirst(copyOut(NestedMain.class, mailbox.classes()).toString());
        List<String> arguments = new ArrayList<>(List.of(classPath(outer), NestedMain.class.getName(), main));
        String handlers = System.getProperty(URL_HANDLERS);
        if (handlers != null) {
            arguments.addFirst("-D" + URL_HANDLERS + "=" + handlers);
        }
        arguments.addAll(path.urls());
        return arguments;
    }

    private static String classPath(List<String> entries) {
        // An empty class path would mean the working folder.
        return "--class-path="
                + (entries.isEmpty() ? System.getProperty("java.home") : String.join(File.pathSeparator, entries));
    }

    /** Writes a class's file under a folder, and returns the folder. */
    private static Path copyOut(Class<?> type, Path folder) throws IOException {
        Path ofPackage =
                Files.createDirectories(folder.resolve(type.getPackageName().replace('.', '/')));
        String file = type.getSimpleName() + ".class";
        try (InputStream in = type.getResourceAsStream(file)) {
            if (in == null) {
                throw new IOException("Kiln's class loader does not give out " + file);
            }
            Files.copy(in, ofPackage.resolve(file));
        }
        return folder;
    }
}
