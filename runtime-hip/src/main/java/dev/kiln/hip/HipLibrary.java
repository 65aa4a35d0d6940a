package dev.kiln.hip;

import dev.kiln.object.amd.Rocm;
import dev.kiln.runtime.nativecall.ForeignBinding;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.tool.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds HIP's library: in each ROCm installation in turn, and then through the system's loader. */
final class HipLibrary {
    private static final List<String> NAMES = Platform.isWindows()
            ? List.of("amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll")
            : List.of("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5");

    private HipLibrary() {}

    /** Loads the first that loads. */
    static Optional<ForeignBinding> load() {
        List<String> candidates = installed();
        candidates.addAll(NAMES);
        for (String candidate : candidates) {
            Optional<ForeignBinding> library = ForeignBinding.load(candidate, HipDialect.INSTANCE);
            if (library.isPresent()) {
                return library;
            }
        }
        return Optional.empty();
    }

    /** Says why {@link #load} found nothing. */
    static String whyNot() {
        List<String> installed = installed();
        if (!installed.isEmpty()) {
            return installed.getFirst() + " does not load; ldd shows what it lacks";
        }
        return "none of " + String.join(", ", NAMES) + " was found by the system's loader. Also searched: "
                + Rocm.SEARCH.describe(CompileOptions.defaults());
    }

    private static List<String> installed() {
        List<String> files = new ArrayList<>();
        for (Path root : Rocm.SEARCH.roots(CompileOptions.defaults())) {
            for (String name : NAMES) {
                for (String folder : List.of("lib", "lib64", "bin")) {
                    Path file = root.resolve(folder).resolve(name);
                    if (Files.isRegularFile(file)) {
                        files.add(file.toString());
                    }
                }
            }
        }
        return files;
    }
}
