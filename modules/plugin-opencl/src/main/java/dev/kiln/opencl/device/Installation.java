package dev.kiln.opencl.device;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The machine's OpenCL, which is looked for once.
 *
 * @param library the loader's file, or "" if none was found
 * @param flaws why each device that is left out cannot be used
 */
record Installation(String library, List<Hardware> devices, List<String> flaws) {
    static final String REMEDY = "install Intel's runtime: for a GPU, apt install intel-opencl-icd; for a CPU,"
            + " conda-forge's intel-opencl-rt, with the environment's lib folder in LD_LIBRARY_PATH";

    private static final String LOADER = "libOpenCL.so.1";
    private static final long ALL_DEVICES = 0xffffffffL;

    private static @Nullable Installation found;

    static synchronized Installation get() {
        if (found == null) {
            found = find();
        }
        return found;
    }

    @SuppressWarnings("restricted") // The library stays for the life of the process.
    private static Installation find() {
        var best = new Installation("", List.of(), List.of(LOADER + " was not found"));
        for (String candidate : candidates()) {
            SymbolLookup library;
            try {
                library = SymbolLookup.libraryLookup(candidate, Arena.global());
            } catch (IllegalArgumentException absent) {
                continue;
            }
            Signals.decline();
            best = Signals.keep(() -> list(candidate, new Api(library, 0)));
            if (!best.devices().isEmpty()) {
                break;
            }
        }
        return best;
    }

    /** A conda environment has a loader of its own, three folders above its list of vendors. */
    private static List<String> candidates() {
        List<String> files = new ArrayList<>(List.of(LOADER));
        Optional.ofNullable(System.getenv("OCL_ICD_VENDORS"))
                .ifPresent(vendors -> files.add(vendors + "/../../../lib/" + LOADER));
        Optional.ofNullable(System.getenv("CONDA_PREFIX")).ifPresent(prefix -> files.add(prefix + "/lib/" + LOADER));
        return files;
    }

    private static Installation list(String library, Api loader) {
        List<Hardware> devices = new ArrayList<>();
        List<String> flaws = new ArrayList<>();
        for (long platform : loader.list(Call.clGetPlatformIDs)) {
            Api api = loader.of(platform);
            for (long id : api.list(Call.clGetDeviceIDs, platform, ALL_DEVICES)) {
                var device = new Hardware(api, id);
                device.flaw().ifPresentOrElse(flaws::add, () -> devices.add(device));
            }
        }
        if (devices.isEmpty() && flaws.isEmpty()) {
            Path folder = Path.of(library).normalize().getParent();
            flaws.add(library + " lists no device"
                    + (folder == null
                            ? ""
                            : ". A runtime beside it may need its own libstdc++: start Java with LD_LIBRARY_PATH="
                                    + folder));
        }
        return new Installation(library, List.copyOf(devices), List.copyOf(flaws));
    }
}
