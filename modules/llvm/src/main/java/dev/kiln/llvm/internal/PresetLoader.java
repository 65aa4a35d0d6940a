package dev.kiln.llvm.internal;

import java.io.IOException;
import java.net.URL;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;
import org.bytedeco.llvm.presets.clang;

/**
 * Binds the preset's classes to the {@link PrivateCopy}. The annotation repeats the preset's names for its libraries:
 * JavaCPP searches once for each name, so after it has loaded this class it leaves the files in the jar alone.
 */
@Properties(
        @Platform(
                link = {"LLVM@.19.1", "LTO@.19.1", "Remarks@.19.1"},
                library = PresetLoader.JNI))
final class PresetLoader {
    static final String JNI = "jniLLVM";

    private static final List<String> LIBRARIES = List.of("LLVM", "LTO", "Remarks");

    private PresetLoader() {}

    /** To be called before anything initialises a class of the preset. */
    static void load() throws IOException {
        // The JNI library initialises Pointer under JavaCPP's lock, which Pointer's initialiser on another thread
        // wants.
        var _ = new Pointer();
        if (Loader.getLoadedLibraries().containsKey(JNI)) {
            // The program has used the preset first, and its classes can be bound only once.
            return;
        }
        for (String library : LIBRARIES) {
            PrivateCopy.library(library);
        }
        URL[] jni = loadJni();
        for (String name :
                PresetLoader.class.getAnnotation(Properties.class).value()[0].link()) {
            // The JNI library has brought these in. Given by itself, each would be refused to a second class loader.
            Loader.loadLibrary(clang.class, jni, name);
        }
        Loader.load(PresetLoader.class, Loader.loadProperties(), false);
    }

    /** The JVM gives a file to one class loader only, so each takes the first copy that is free. */
    private static URL[] loadJni() throws IOException {
        for (int copy = 0; ; copy++) {
            String name = System.mapLibraryName(copy == 0 ? JNI : JNI + copy);
            URL[] file = {
                PrivateCopy.unpack(System.mapLibraryName(JNI), name).toUri().toURL()
            };
            try {
                Loader.loadLibrary(clang.class, file, JNI);
                return file;
            } catch (UnsatisfiedLinkError e) {
                if (!String.valueOf(e.getCause()).contains("in another classloader")) {
                    throw e;
                }
            }
        }
    }
}
