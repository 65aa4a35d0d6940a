package dev.kiln.llvm.internal;

import java.io.IOException;
import java.net.URL;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.presets.clang;

/** Binds the preset's classes to the {@link PrivateCopy}, and has JavaCPP leave the files in the jar alone. */
final class PresetLoader {
    private static final String JNI = PresetNames.JNI;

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
        for (String library : LIBRARIES) {
            // The JNI library has brought these in. Given by itself, each would be refused to a second class loader.
            Loader.loadLibrary(clang.class, jni, library + PresetNames.SUFFIX);
        }
        LazyClang.settleNames();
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
