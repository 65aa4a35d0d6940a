package dev.kiln.llvm.internal;

import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmParsers;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmPrinters;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetInfos;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetMCs;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargets;
import static org.bytedeco.llvm.global.LLVM.LLVMInstallFatalErrorHandler;
import static org.bytedeco.llvm.global.LLVM.LLVMParseCommandLineOptions;

import dev.kiln.target.CompileException;
import dev.kiln.target.tool.Platform;
import java.io.IOException;
import java.util.Optional;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMFatalErrorHandler;
import org.jspecify.annotations.Nullable;

/** Loads and initialises LLVM, once. */
public final class Llvm {
    public static final String VERSION = "20.1.7";
    public static final int MAJOR_VERSION = 20;

    /** A literal is one object for all class loaders. They share libLLVM's registries, which have no lock. */
    static final Object PROCESS_LOCK = "dev.kiln.llvm.lock";

    private static volatile boolean loaded;
    private static @Nullable String failure;

    private Llvm() {}

    /** Returns once LLVM can be called. */
    public static void load() {
        if (!loaded) {
            loadOnce();
        }
    }

    public static boolean isLoaded() {
        return loaded;
    }

    private static void loadOnce() {
        synchronized (PROCESS_LOCK) {
            if (!loaded && failure == null) {
                try {
                    PresetWarning.suppress();
                    if (Platform.isLinux()) {
                        loadPrivateCopy();
                    }
                    Setup.run();
                    loaded = true;
                } catch (IOException e) {
                    failure = cannotUnpack(PresetFiles.explain(e));
                } catch (LinkageError e) {
                    failure = explain(e);
                }
            }
        }
        if (failure != null) {
            throw new CompileException("LLVM cannot be loaded: " + failure);
        }
    }

    private static void loadPrivateCopy() throws IOException {
        try {
            PresetLoader.load();
        } catch (PresetFiles.MissingException noJar) {
            // JavaCPP may find the libraries on java.library.path, and reports them as missing if not.
        }
    }

    private static String cannotUnpack(String fault) {
        return "it cannot be unpacked " + fault + ". Free 300 MB there, or name another folder with the"
                + " system property org.bytedeco.javacpp.cachedir. Then start the program again";
    }

    private static String explain(LinkageError error) {
        Optional<String> fault = error instanceof UnsatisfiedLinkError && !Platform.isLinux()
                ? PresetFiles.unpackingFault()
                : Optional.empty();
        if (fault.isPresent()) {
            return cannotUnpack(fault.get());
        }
        return error + (error.getCause() == null ? "" : ": " + error.getCause())
                + ". It needs org.bytedeco:llvm's jar for this platform, glibc 2.34 or later on Linux, and a folder to"
                + " unpack into, which the system property org.bytedeco.javacpp.cachedir can name";
    }

    /** Apart from the outer class, so that verifying that one loads no preset class. */
    private static final class Setup {
        // Static, because native code holds the only other reference.
        private static final LLVMFatalErrorHandler ON_FATAL_ERROR = new LLVMFatalErrorHandler() {
            @Override
            public void call(BytePointer reason) {
                LlvmThread.abandon(reason.getString());
            }
        };

        static void run() {
            LLVMInitializeAllTargetInfos();
            LLVMInitializeAllTargets();
            LLVMInitializeAllTargetMCs();
            LLVMInitializeAllAsmPrinters();
            LLVMInitializeAllAsmParsers();
            LLVMInstallFatalErrorHandler(ON_FATAL_ERROR);
            try (var memory = new NativeMemory()) {
                // With debug info upgrades on, the parser itself aborts on a module that does not verify.
                PointerPointer<?> arguments =
                        memory.pointers(memory.string("kiln"), memory.string("-disable-auto-upgrade-debug-info"));
                LLVMParseCommandLineOptions(2, arguments, memory.string(""));
            }
        }
    }
}
