package dev.kiln.llvm.internal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.Collections;
import java.util.Enumeration;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.llvm.presets.clang;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the preset's libclang working for a program that uses it after Kiln. It needs libLLVM under its public name, which
 * JavaCPP takes for loaded once the {@link PrivateCopy} is.
 *
 * <p>JavaCPP has no hook for that, but it keeps the URL that it first finds for a library, and reads its text just before it
 * loads the library. So it is given one that loads the public libLLVM when it is read. Other programs never unpack either.
 */
final class LazyClang extends URLStreamHandler {
    private static final String FILE = "libclang.so";

    /** No URI has a space, so JavaCPP gives the library up, and does not look for the system's. */
    private static final String ABSENT = "kiln:no " + FILE;

    private volatile boolean armed;

    private LazyClang() {}

    /** Has JavaCPP make its one search for each of the {@link PresetNames}. It finds only this URL, and loads nothing. */
    static void settleNames() throws IOException {
        var handler = new LazyClang();
        Loader.load(handler.new Finder().defineNames(), Loader.loadProperties(), false);
        handler.armed = true;
    }

    @Override
    protected String toExternalForm(URL ignored) {
        try {
            URL library = armed ? find(FILE) : null;
            if (library == null) {
                return ABSENT;
            }
            loadPublicLlvm();
            return library.toString();
        } catch (IOException e) {
            throw new UnsatisfiedLinkError(e.toString());
        }
    }

    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        throw new FileNotFoundException("this URL only stands for another");
    }

    private static void loadPublicLlvm() throws IOException {
        try {
            Loader.loadLibrary(
                    clang.class, Loader.findResources(clang.class, Loader.getPlatform() + "/libLLVM.so"), "LLVM");
        } catch (UnsatisfiedLinkError e) {
            // Another class loader may have loaded it, which serves as well. If not, libclang fails and names it.
        }
    }

    private static @Nullable URL find(String file) throws IOException {
        return Loader.findResource(LazyClang.class, PresetFiles.resource(file));
    }

    /** JavaCPP searches through a class's loader, so this one has its own copy of {@link PresetNames}. */
    private final class Finder extends ClassLoader {
        Finder() {
            super(LazyClang.class.getClassLoader());
        }

        Class<?> defineNames() throws IOException {
            try (InputStream in = LazyClang.class.getResourceAsStream("PresetNames.class")) {
                if (in == null) {
                    // A loader may keep class files to itself. Only libclang then goes without.
                    return PresetNames.class;
                }
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }

        /** Spares a walk through the whole class path for each spelling of each name. */
        @Override
        public Enumeration<URL> getResources(String name) {
            return Collections.emptyEnumeration();
        }

        @Override
        public @Nullable URL getResource(String name) {
            try {
                return name.endsWith("/" + FILE) ? URL.of(URI.create("kiln:" + FILE), LazyClang.this) : null;
            } catch (MalformedURLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
