package dev.kiln.adoption;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Acts as an application server: runs two copies of a program at once, then a third, each with a Kiln of its own. */
public final class TwoLoaders {
    private TwoLoaders() {}

    /** Takes the program's classes and the folder of its jars. */
    public static void main(String[] args) throws Exception {
        URL[] path = path(Path.of(args[0]), Path.of(args[1]));
        Callable<Object> deployment = () -> {
            try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
                return ((Callable<?>) loader.loadClass("com.example.Workout")
                                .getConstructor()
                                .newInstance())
                        .call();
            }
        };
        try (var pool = Executors.newFixedThreadPool(2)) {
            for (Future<Object> result : pool.invokeAll(List.of(deployment, deployment))) {
                System.out.println(result.get());
            }
        }
        System.gc();
        System.out.println(deployment.call());
        for (Thread thread : kilnThreads()) {
            thread.join(20_000);
        }
        System.out.println("threads: " + kilnThreads());
    }

    private static List<Thread> kilnThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("kiln-"))
                .toList();
    }

    private static URL[] path(Path classes, Path jars) throws IOException {
        List<URL> urls = new ArrayList<>(List.of(classes.toUri().toURL()));
        try (var files = Files.newDirectoryStream(jars)) {
            for (Path jar : files) {
                urls.add(jar.toUri().toURL());
            }
        }
        return urls.toArray(URL[]::new);
    }
}
