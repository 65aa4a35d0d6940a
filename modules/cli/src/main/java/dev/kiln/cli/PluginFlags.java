package dev.kiln.cli;

import dev.kiln.Kiln;
import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.Devices;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.SafeFiles;
import dev.kiln.target.tool.ScratchFolder;
import java.io.IOException;
import java.lang.module.InvalidModuleDescriptorException;
import java.lang.module.ModuleDescriptor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --plugin}, and the compiler and devices that come with it. */
final class PluginFlags {
    @Option(
            names = "--plugin",
            paramLabel = "JAR",
            description = "Add a jar of targets, front ends or drivers, or one that they need.")
    List<Path> jars = new ArrayList<>();

    /** The plug-ins of one command. Closing it ends the compiler's threads and child processes. */
    record Installed(
            Compiler compiler, ClassLoader loader, @Nullable ScratchFolder services) implements AutoCloseable {
        Devices devices() {
            return Devices.load(loader);
        }

        @Override
        public void close() {
            compiler.close();
            if (services != null) {
                services.close();
            }
        }
    }

    Installed install() {
        ClassLoader own = PluginFlags.class.getClassLoader();
        if (jars.isEmpty()) {
            return new Installed(Kiln.compiler(), own, null);
        }
        ScratchFolder services = ScratchFolder.create();
        try {
            List<URL> urls = new ArrayList<>();
            for (Path jar : jars) {
                urls.add(add(jar, services.path()));
            }
            urls.add(add(services.path(), services.path()));
            // It stays open: a plug-in's threads may load classes until the process ends.
            var loader = new URLClassLoader(urls.toArray(new URL[0]), own);
            return new Installed(Compiler.create(loader), loader, services);
        } catch (RuntimeException e) {
            services.close();
            throw e;
        }
    }

    private static URL add(Path jar, Path services) {
        try {
            if (!Files.isDirectory(jar)) {
                declareProviders(jar, services);
            }
            return jar.toUri().toURL();
        } catch (ZipException e) {
            throw new KilnException("cannot load the plug-in " + jar + ": it is not a jar", e);
        } catch (IOException e) {
            throw new KilnException("cannot load the plug-in " + jar + ": " + SafeFiles.reason(e), e);
        }
    }

    /** A jar may name its providers only in its module descriptor, which a class loader does not read. */
    private static void declareProviders(Path jar, Path services) throws IOException {
        try (var file = new JarFile(jar.toFile())) {
            JarEntry entry = file.getJarEntry("module-info.class");
            if (entry == null) {
                return;
            }
            Path folder = Files.createDirectories(services.resolve("META-INF/services"));
            for (var provides :
                    ModuleDescriptor.read(file.getInputStream(entry)).provides()) {
                Files.write(
                        folder.resolve(provides.service()),
                        provides.providers(),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            }
        } catch (InvalidModuleDescriptorException e) {
            throw new KilnException("cannot load the plug-in " + jar + ": " + e.getMessage(), e);
        }
    }
}
