package dev.kiln.llvm.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.llvm.LlvmTools;
import dev.kiln.llvm.internal.Llvm;
import dev.kiln.llvm.internal.PresetFiles;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolRun;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What goes with clang: its own headers, and the demangler. The preset's are unpacked on first use. */
public final class ClangFiles {
    private ClangFiles() {}

    /** Returns whether {@link LlvmTools#clang} is the one that comes with Kiln, and not a toolkit's. */
    public static boolean isBundled(CompileOptions options) {
        return options.toolkit().isEmpty()
                || !LlvmTools.clang(options).startsWith(options.toolkit().get());
    }

    /** Returns the folder of the headers that belong to {@link LlvmTools#clang}. */
    public static Path headers(CompileOptions options) {
        Path bin = LlvmTools.clang(options).resolveSibling("");
        return (isBundled(options) ? Optional.<Path>empty() : ToolkitSearch.findIn(bin, "../lib/clang/*/include"))
                .orElseGet(() -> PresetFiles.folder("lib/clang/" + Llvm.MAJOR_VERSION + "/include"));
    }

    /** Returns the declaration that each C++ symbol stands for. Any other symbol stays as it is. */
    public static List<String> demangle(List<String> symbols, ScratchFolder folder, CompileOptions options) {
        if (symbols.isEmpty()) {
            return List.of();
        }
        Path program = PresetFiles.program("llvm-cxxfilt", "llvm-cxxfilt", List.of("LLVM"));
        folder.write("symbols", String.join("\n", symbols).getBytes(UTF_8));
        var _ = ToolRun.run(program, List.of("--no-strip-underscore", "@symbols"), folder, options);
        // What the run returns is cut short, and templates have long names.
        return new String(folder.read(program.getFileName() + ".log"), UTF_8)
                .lines()
                .toList();
    }
}
