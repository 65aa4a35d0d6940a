package dev.kiln.rocdl;

import dev.kiln.llvm.IrModule;
import dev.kiln.object.amd.Rocm;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.ElementType;
import dev.kiln.target.Finding;
import dev.kiln.target.tool.Fingerprints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;

/** ROCm's bitcode libraries: where they are, and which a module needs. All come from one folder. */
final class DeviceLibraries {
    private static final String SUBJECT = "ROCm device libraries";
    private static final String INSTALL =
            "apt install rocm-device-libs, or conda install -c conda-forge rocm-device-libs";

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

    static String fingerprint(CompileOptions options) {
        Path ocml = findOcml(options).orElse(null);
        var text = new StringBuilder();
        if (ocml != null) {
            for (Library library : LIBRARIES) {
                text.append(' ').append(Fingerprints.ofFile(ocml.resolveSibling(library.file())));
            }
        }
        return text.toString();
    }

    static Finding diagnose(CompileOptions options) {
        Path ocml = findOcml(options).orElse(null);
        if (ocml == null) {
            String cost =
                    "not found, so kernels cannot call sin, pow or malloc. Searched: " + Rocm.SEARCH.describe(options);
            return Finding.missing(SUBJECT, cost, INSTALL);
        }
        return Finding.found(SUBJECT, String.valueOf(ocml.getParent()));
    }

    private static Optional<Path> findOcml(CompileOptions options) {
        return Rocm.SEARCH.find(options, PLACES);
    }

    private static SortedSet<String> startingWith(String prefix, SortedSet<String> names) {
        return names.subSet(prefix, prefix + Character.MAX_VALUE);
    }

    private static Path require(Library library, SortedSet<String> wanted, IrModule module) {
        Path ocml = findOcml(module.options()).orElse(null);
        if (ocml != null && Files.isRegularFile(ocml.resolveSibling(library.file()))) {
            return ocml.resolveSibling(library.file());
        }
        String searched = ocml == null ? Rocm.SEARCH.describe(module.options()) : String.valueOf(ocml.getParent());
        throw module.error(
                "it needs " + wanted.first() + (wanted.size() > 1 ? " and " + (wanted.size() - 1) + " more" : "")
                        + " from the " + SUBJECT + ", and " + library.file() + " was not found. Searched: " + searched
                        + ". Install them (" + INSTALL + "), or name a ROCm folder with the toolkit option");
    }
}
