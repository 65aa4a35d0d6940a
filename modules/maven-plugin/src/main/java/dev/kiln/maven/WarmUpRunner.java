package dev.kiln.maven;

import dev.kiln.compiler.Compiler;
import dev.kiln.runtime.Device;
import dev.kiln.runtime.Devices;
import dev.kiln.runtime.spi.KernelResolver;
import dev.kiln.target.KernelModule;
import dev.kiln.target.KilnException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Runs methods of the project on the host device, to learn which objects and constants its kernels are compiled for. No class
 * of this package may be named after an element such as {@code <warmUp>}, which Maven would take for an instance of it.
 */
final class WarmUpRunner {
    private WarmUpRunner() {}

    /** Returns the Java methods that were asked for. Their class loader is closed. */
    static List<KernelModule> run(List<String> methods, List<String> classPath, Compiler compiler) throws IOException {
        if (methods.isEmpty()) {
            return List.of();
        }
        var asked = new CopyOnWriteArrayList<KernelModule>();
        KernelResolver recorder = (module, target, options) -> {
            if (module.classLoader().isPresent() && module.kernel().isPresent() && module.bytes().length == 0) {
                asked.addIfAbsent(module);
            }
            return Optional.of(compiler.compileForDevice(module, target, options));
        };
        try (var project = loader(classPath);
                Device host = Devices.load().withResolvers(List.of(recorder)).open("host")) {
            for (String method : methods) {
                call(method.strip(), project, host);
            }
        }
        return asked;
    }

    /** Loads the project's classes over the plug-in's own Kiln, so that they see the very {@link Device} that they get. */
    static URLClassLoader loader(List<String> classPath) throws IOException {
        return new URLClassLoader(RecordingLoader.urls(classPath), WarmUpRunner.class.getClassLoader());
    }

    private static void call(String name, ClassLoader project, Device host) {
        String[] parts = name.split("#", 2);
        try {
            Method method = Class.forName(parts[0], false, project)
                    .getDeclaredMethod(parts.length == 2 ? parts[1] : "", Device.class);
            if (!Modifier.isStatic(method.getModifiers())) {
                throw new NoSuchMethodException(name);
            }
            method.setAccessible(true);
            method.invoke(null, host);
        } catch (InvocationTargetException | LinkageError e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new KilnException("the warm-up " + name + " failed: " + cause, cause);
        } catch (ReflectiveOperationException e) {
            throw new KilnException(
                    "<warmUp>" + name + "</warmUp> names no static method that takes a Device. Write it as"
                            + " com.example.Model#warmUp",
                    e);
        }
    }
}
