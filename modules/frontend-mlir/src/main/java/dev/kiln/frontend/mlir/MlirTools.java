package dev.kiln.frontend.mlir;

import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Diagnostic;
import dev.kiln.target.internal.Wrapper;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two programs, always of one installation and version, since one reads what the other writes. */
record MlirTools(Path opt, Path translate) {
    static final String REMEDY = "apt install mlir-22-tools, or conda install -c conda-forge mlir";

    private static final int OLDEST = 19;
    private static final int NEWEST = 30;

    /** Only a hit is kept, so that a server finds tools that are installed while it runs. */
    private static volatile @Nullable MlirTools installed;

    /** Looks in the {@code toolkit} option, then on {@code PATH}, then in {@code /usr/lib/llvm-N}. */
    static Optional<MlirTools> find(CompileOptions options) {
        Path toolkit = options.toolkit().orElse(null);
        MlirTools tools = toolkit == null ? null : in(List.of(toolkit.resolve("bin"), toolkit.resolve("llvm/bin")));
        if (tools != null) {
            return Optional.of(tools);
        }
        tools = installed;
        if (tools == null || !tools.opt.toFile().exists()) {
            List<Path> path = Platform.pathList(System.getenv().getOrDefault("PATH", ""));
            tools = in(path);
            if (tools == null) {
                tools = in(debianFolders());
            }
            if (tools != null) {
                tools = new MlirTools(orWrapper(tools.opt, path), orWrapper(tools.translate, path));
            }
            installed = tools;
        }
        return Optional.ofNullable(tools);
    }

    static MlirTools require(CompileOptions options, String name) {
        String message = "compiling MLIR needs mlir-opt and mlir-translate, which are not in the toolkit option's bin,"
                + " on PATH or in /usr/lib/llvm-N/bin. Run: " + REMEDY;
        return find(options)
                .orElseThrow(() ->
                        new CompileException(List.of(Diagnostic.error(message).at(name, 0, 0))));
    }

    String fingerprint() {
        return Fingerprints.ofFile(opt) + " " + Fingerprints.ofFile(translate);
    }

    /** One program's wrapper may be alone in its folder. */
    private static Path orWrapper(Path program, List<Path> path) {
        return Wrapper.firstOn(path, String.valueOf(program.getFileName()))
                .filter(wrapper -> wrapper.standsFor(program))
                .map(Wrapper::file)
                .orElse(program);
    }

    private static List<Path> debianFolders() {
        List<Path> folders = new ArrayList<>();
        for (int version = NEWEST; version >= OLDEST; version--) {
            folders.add(Path.of("/usr/lib/llvm-" + version, "bin"));
        }
        return folders;
    }

    /** A name with no version is the user's own choice, so it comes before the newest. */
    private static @Nullable MlirTools in(List<Path> folders) {
        for (int version = NEWEST + 1; version >= OLDEST; version--) {
            String suffix = version > NEWEST ? "" : "-" + version;
            for (Path folder : folders) {
                Path opt = folder.resolve(Platform.executable("mlir-opt" + suffix));
                Path translate = folder.resolve(Platform.executable("mlir-translate" + suffix));
                if (opt.toFile().canExecute() && translate.toFile().canExecute()) {
                    return new MlirTools(opt.toAbsolutePath(), translate.toAbsolutePath());
                }
            }
        }
        return null;
    }
}
