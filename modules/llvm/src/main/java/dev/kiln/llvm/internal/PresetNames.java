package dev.kiln.llvm.internal;

import org.bytedeco.javacpp.annotation.Platform;
import org.bytedeco.javacpp.annotation.Properties;

/**
 * Repeats the preset's names for its libraries. JavaCPP searches once for each name, so what it finds as it loads this class
 * holds for the preset's classes too.
 */
@Properties(
        @Platform(
                link = {
                    "LLVM" + PresetNames.SUFFIX,
                    "LTO" + PresetNames.SUFFIX,
                    "Remarks" + PresetNames.SUFFIX,
                    "clang" + PresetNames.SUFFIX
                },
                library = PresetNames.JNI))
final class PresetNames {
    static final String JNI = "jniLLVM";
    static final String SUFFIX = "@.19.1";

    private PresetNames() {}
}
