package dev.kiln.compiler.isolate;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts a child whose code is inside another jar, such as Spring Boot's, where no class path can name it. This class is
 * copied out by itself, so it must be one class file that uses only the JDK.
 */
public final class NestedMain {
    private NestedMain() {}

    /** Takes the name of the main class, and then the URLs to load it from. */
    @SuppressWarnings("deprecation") // A loader's URL need not be a valid URI.
    public static void main(String[] arguments) throws ReflectiveOperationException {
        List<URL> urls = new ArrayList<>();
        for (int i = 1; i < arguments.length; i++) {
            try {
                urls.add(new URL(arguments[i]));
            } catch (MalformedURLException handlerIsOnlyInTheParent) {
                // If it held Kiln or a plug-in, that is reported as missing.
            }
        }
        var loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
