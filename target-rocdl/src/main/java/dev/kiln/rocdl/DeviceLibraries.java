package dev.kiln.rocdl;

import dev.kiln.llvm.IrModule;
import dev.kiln.llvm.LlvmTools;
import dev.kiln.object.amd.Rocm;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Finding;
import dev.kiln.target.KilnException;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** ROCm's bitcode libraries: where they are, and which a module needs. All come from one folder. */
final class DeviceLibraries {
    private static final String SUBJECT = "ROCm device libraries";
    private static final String INSTALL =
            "apt install rocm-device-libs, or conda install -c conda-forge rocm-device-libs";

    private static final String INSTALL_TOOL = "install the LLVM that built them (rocm-llvm)";

    /** The libraries of one installation. */
    private record Folder(Path root, Path ocml) {
        /** The installation's own tools come first. */
        Path readable(Path library, CompileOptions options) {
            Set<Path> toolkits = new LinkedHashSet<>(List.of(root));
            toolkits.addAll(Rocm.SEARCH.roots(options));
            return LlvmTools.readableBitcode(library, List.copyOf(toolkits), options);
        }
    }

    /** A library, and how the names of its functions start. */
    private record Library(String file, String prefix) {}

    private static final List<Library> LIBRARIES = List.of(
            new Library("hip.bc", "__atomic_work_item_fence"),
            new Library("ocml.bc", "__ocml_"),
            new Library("ockl.bc", "__ockl_"));

    /** The layouts of AMD, conda-forge, Debian and Fedora, and the bitcode folder itself. */
    private static final String[] PLACES = {
        "amdgcn/bitcode/ocml.bc",
        "lib/amdgcn/bitcode/ocml.bc",
        "lib/x86_64-linux-gnu/amdgcn/bitcode/ocml.bc",
        "lib/aarch64-linux-gnu/amdgcn/bitcode/ocml.bc",
        "lib64/amdgcn/bitcode/ocml.bc",
        "ocml.bc",
        "lib/llvm/lib/clang/*/lib/amdgcn/bitcode/ocml.bc",
        "lib/llvm-*/lib/clang/*/amdgcn/bitcode/ocml.bc",
        "lib/clang/*/amdgcn/bitcode/ocml.bc",
        "lib64/rocm/llvm/lib/clang/*/amdgcn/bitcode/ocml.bc"
    };

    private DeviceLibraries() {}

    /** Returns ocml's name for a math operation, or "" where LLVM's own expansion is as accurate. */
    static String mathFunction(String operation, ElementType type) {
        return switch (operation) {
            case "ldexp" -> "";
            case "exp", "exp2", "exp10", "log", "log2", "log10" ->
                type == ElementType.F32 ? "" : "__ocml_" + operation + "_f64";
            case "powi" -> "__ocml_pown_" + type;
            default -> "__ocml_" + operation + "_" + type;
        };
    }

    /** Links what the module calls, what that calls in turn, and last the constants that any of it reads. */
    static void link(IrModule module, Settings settings) {
        Set<String> tried = new HashSet<>();
        SortedSet<String> undefined = module.undefinedSymbols();
        boolean linked;
        do {
            linked = false;
            for (Library library : LIBRARIES) {
                SortedSet<String> wanted = startingWith(library.prefix(), undefined);
                if (tried.addAll(wanted)) {
                    module.linkLibrary(require(library, wanted, module));
                    undefined = module.undefinedSymbols();
                    linked = true;
                }
            }
        } while (linked);
        if (!startingWith("__oclc_", undefined).isEmpty()) {
            module.linkDefinitions(Definitions.controlConstants(settings));
        }
    }

    /** Only a compile shows which folder is readable, so all count. */
    static String fingerprint(CompileOptions options) {
        var text = new StringBuilder();
        for (Folder folder : folders(options)) {
            for (Library library : LIBRARIES) {
                text.append(' ').append(Fingerprints.ofFile(folder.ocml().resolveSibling(library.file())));
            }
        }
        return text.toString();
    }

    static Finding diagnose(CompileOptions options) {
        List<String> skipped = new ArrayList<>();
        Folder folder = firstReadable(options, skipped);
        if (folder == null) {
            String cost = "not " + (skipped.isEmpty() ? "found" : "readable")
                    + ", so kernels cannot call sin, pow or malloc. ";
            return Finding.missing(
                    SUBJECT,
                    cost + searched(options, skipped),
                    skipped.isEmpty() ? INSTALL : INSTALL_TOOL + ", or " + INSTALL);
        }
        return Finding.found(SUBJECT, String.valueOf(folder.ocml().getParent()));
    }

    private static List<Folder> folders(CompileOptions options) {
        List<Folder> folders = new ArrayList<>();
        for (Path root : Rocm.SEARCH.roots(options)) {
            Path ocml = ToolkitSearch.findIn(root, PLACES).orElse(null);
            if (ocml != null) {
                folders.add(new Folder(root, ocml));
            }
        }
        return folders;
    }

    /** Adds why each earlier folder was skipped. */
    private static @Nullable Folder firstReadable(CompileOptions options, List<String> skipped) {
        for (Folder folder : folders(options)) {
            try {
                var _ = folder.readable(folder.ocml(), options);
                return folder;
            } catch (KilnException unreadable) {
                skipped.add(String.valueOf(unreadable.getMessage()));
            }
        }
        return null;
    }

    private static String searched(CompileOptions options, List<String> skipped) {
        return "Searched: " + Rocm.SEARCH.describe(options)
                + (skipped.isEmpty() ? "" : ". " + String.join(". ", skipped));
    }

    private static SortedSet<String> startingWith(String prefix, SortedSet<String> names) {
        return names.subSet(prefix, prefix + Character.MAX_VALUE);
    }

    private static Path require(Library library, SortedSet<String> wanted, IrModule module) {
        List<String> skipped = new ArrayList<>();
        Folder folder = firstReadable(module.options(), skipped);
        if (folder != null && Files.isRegularFile(folder.ocml().resolveSibling(library.file()))) {
            return folder.readable(folder.ocml().resolveSibling(library.file()), module.options());
        }
        throw module.error(
                "it needs " + wanted.first() + (wanted.size() > 1 ? " and " + (wanted.size() - 1) + " more" : "")
                        + " from the " + SUBJECT + ", and no readable " + library.file() + " was found. "
                        + (folder == null
                                ? searched(module.options(), skipped)
                                : "Searched: " + folder.ocml().getParent())
                        + ". Install them (" + INSTALL + "), "
                        + (folder != null || skipped.isEmpty() ? "" : INSTALL_TOOL + ", ")
                        + "or name a ROCm folder with the toolkit option");
    }
}
