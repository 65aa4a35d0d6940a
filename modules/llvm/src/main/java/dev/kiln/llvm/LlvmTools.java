package dev.kiln.llvm;

import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.PresetFiles;
import dev.kiln.llvm.link.NewerBitcode;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * LLVM's programs: those of the {@code toolkit} option if it has them, and else the ones that come with Kiln, which are
 * unpacked on first use. Safe for many threads and processes at once.
 */
public final class LlvmTools {
    private LlvmTools() {}

    /**
     * Returns {@code ld.lld}, the ELF linker.
     *
     * @throws dev.kiln.target.CompileException if it cannot be unpacked
     */
    public static Path lld(CompileOptions options) {
        return inToolkit(options, "ld.lld").orElseGet(() -> PresetFiles.program("lld", "ld.lld", List.of("LLVM")));
    }

    /**
     * Returns {@code clang}.
     *
     * @throws dev.kiln.target.CompileException if it cannot be unpacked
     */
    public static Path clang(CompileOptions options) {
        return inToolkit(options, "clang")
                .orElseGet(() -> PresetFiles.program("clang", "clang", List.of("LLVM", "clang-cpp")));
    }

    /**
     * Returns a library of bitcode in a form that {@link IrModule#linkLibrary(Path)} reads: the file itself, or if a newer
     * LLVM wrote it, a temporary copy that was made with the first {@code llvm-dis} or {@code clang} of these installations
     * that reads it. Kiln owns the copy, gives it to every caller, and deletes it when the JVM exits.
     *
     * @throws dev.kiln.target.CompileException with the reason, if there is no such form
     */
    public static Path readableBitcode(Path library, List<Path> toolkits, CompileOptions options) {
        return NewerBitcode.readable(library, toolkits, options);
    }

    /** Returns text that changes when either program would. It loads and unpacks nothing. */
    public static String fingerprint(CompileOptions options) {
        return Llvm.VERSION + " "
                + inToolkit(options, "ld.lld").map(Fingerprints::ofFile).orElse("") + " "
                + inToolkit(options, "clang").map(Fingerprints::ofFile).orElse("");
    }

    private static Optional<Path> inToolkit(CompileOptions options, String program) {
        Path root = options.toolkit().orElse(null);
        return root == null
                ? Optional.empty()
                : ToolkitSearch.findIn(root, "llvm/bin/" + program, "lib/llvm/bin/" + program, "bin/" + program);
    }
}
