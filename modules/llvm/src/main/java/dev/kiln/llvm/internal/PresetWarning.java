package dev.kiln.llvm.internal;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import org.bytedeco.llvm.presets.clang;

/**
 * The LLVM preset is one release behind JavaCPP, which says so on stderr, harmlessly. Every switch for that is the whole
 * process's. So the class that asks is defined without its static initialiser, which does nothing but ask.
 */
final class PresetWarning {
    private PresetWarning() {}

    /** To be called before anything loads {@code org.bytedeco.llvm.presets.LLVM}. */
    static void suppress() {
        // A neighbour of that class gives the way into its package without loading it.
        Class<?> neighbour = clang.class;
        try {
            MethodHandles.Lookup inPreset = MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup());
            try (InputStream in = neighbour.getResourceAsStream("LLVM.class")) {
                if (in != null) {
                    inPreset.defineClass(withoutInitializer(in.readAllBytes()));
                }
            }
        } catch (IllegalAccessException closedModule) {
            // On the module path the preset opens nothing, unless the user has given --add-opens.
            WarningFilter.initialize(neighbour.getPackageName() + ".LLVM");
        } catch (IOException | LinkageError loadedAlready) {
            // The program, or Kiln in another class loader, has used the preset first.
        }
    }

    private static byte[] withoutInitializer(byte[] bytes) {
        ClassFile files = ClassFile.of();
        return files.transformClass(
                files.parse(bytes),
                ClassTransform.dropping(element -> element instanceof MethodModel method
                        && method.methodName().equalsString(ConstantDescs.CLASS_INIT_NAME)));
    }
}
