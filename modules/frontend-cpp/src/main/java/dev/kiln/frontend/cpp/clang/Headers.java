package dev.kiln.frontend.cpp.clang;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.target.CompileException;
import dev.kiln.target.tool.ToolkitSearch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The include path: Kiln's prelude, its stand-ins for the usual headers, and the machine's own C++ library. */
final class Headers {
    private static final Path VENDOR = Overlay.ROOT.resolve("vendor");
    private static final Path COMPILER = Overlay.ROOT.resolve("compiler");
    private static final Path LIBRARY = Overlay.ROOT.resolve("library");
    static final Path PRELUDE = VENDOR.resolve("__kiln");
    private static final Path EMPTY = PRELUDE.resolve("empty.h");

    private static final String PRELUDE_PARTS =
            "prelude compiler vectors threads atomics functions intrinsics libc assertion runtime cuda_api hip_api";
    private static final String INCLUDED_PARTS =
            "narrow_type narrow narrow_math half bfloat hip_bfloat16 complex groups constants hip_runtime";
    private static final String RARE_PARTS =
            "rare rounding functions threads narrow groups unknown libraries vector_operators";

    private static final String CUDA_HEADERS = "cuda.h cuda_runtime.h cuda_runtime_api.h driver_types.h";
    private static final String HIP_HEADERS = "hip/hip_runtime_api.h hip/hip_vector_types.h";
    private static final String GROUPS_HEADERS =
            "cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h hip/hip_cooperative_groups.h";
    private static final String EMPTY_HEADERS = "device_launch_parameters.h device_functions.h vector_types.h"
            + " vector_functions.h math_functions.h device_atomic_functions.h builtin_types.h cuda_profiler_api.h"
            + " hip/device_functions.h hip/math_functions.h hip/hip_common.h hip/hip_version.h hip/hip_ext.h";
    private static final String LIBRARY_HEADERS = "stdint.h math.h stdio.h stdlib.h string.h limits.h"
            + " cstdint cmath cstdio cstdlib cstring climits cfloat cstddef";

    /** The headers of libraries that only host code can call. Those of numerical ones bring types for kernels too. */
    private static final Pattern HOST_LIBRARY = Pattern.compile("(?:\\w++/)?(?:"
            + "(?<numerical>(?:cu|hip|roc)(?:blas|fft|solver|sparse|dnn)\\w*+)"
            + "|(?:cu|hip|roc)rand|[nr]ccl|nvml|(?:nv|hip)rtc|nvToolsExt\\w*+|roctx|cudaProfiler|\\w+_gl_interop|mpi)\\.h"
            + "|(?:GL|GLFW|vulkan)/\\w++\\.h");

    private Headers() {}

    /** The prelude declares everything, so most stand-ins are empty. */
    static void addTo(Overlay overlay, boolean hasIncludes) {
        put(overlay, "", PRELUDE_PARTS);
        if (!hasIncludes) {
            return;
        }
        put(overlay, "", INCLUDED_PARTS);
        overlay.put(EMPTY, "\n".getBytes(UTF_8));
        link(overlay, VENDOR, EMPTY_HEADERS, "empty.h");
        link(overlay, VENDOR, CUDA_HEADERS, "cuda_api.h");
        link(overlay, VENDOR, "hip/hip_runtime.h", "hip_runtime.h");
        link(overlay, VENDOR, HIP_HEADERS, "hip_api.h");
        link(overlay, VENDOR, "cuda_fp16.h hip/hip_fp16.h", "half.h");
        link(overlay, VENDOR, "cuda_bf16.h hip/hip_bf16.h", "bfloat.h");
        link(overlay, VENDOR, "hip/hip_bfloat16.h", "hip_bfloat16.h");
        link(overlay, VENDOR, "cuComplex.h hip/hip_complex.h", "complex.h");
        link(overlay, VENDOR, GROUPS_HEADERS, "groups.h");
        link(overlay, VENDOR, "math_constants.h hip/hip_math_constants.h", "constants.h");
        link(overlay, COMPILER, "stddef.h stdarg.h stdbool.h stdalign.h float.h", "empty.h");
        link(overlay, LIBRARY, LIBRARY_HEADERS, "empty.h");
        link(overlay, LIBRARY, "assert.h cassert", "assertion.h");
    }

    /** Adds what {@code __KILN_RARE__} includes. */
    static void addRareTo(Overlay overlay) {
        put(overlay, "rare/", RARE_PARTS);
    }

    /**
     * Stands in for a missing header that only host code needs, and returns whether this is one.
     *
     * @param libraries whether a vendor's library counts, and not only OpenMP
     */
    static boolean addHostHeader(Overlay overlay, String name, boolean libraries) {
        Matcher library = HOST_LIBRARY.matcher(name);
        boolean isLibrary = libraries && library.matches();
        if (!(isLibrary || name.equals("omp.h")) || overlay.has(VENDOR.resolve(name))) {
            return false;
        }
        link(overlay, VENDOR, name, isLibrary && library.group("numerical") != null ? "rare/libraries.h" : "empty.h");
        return true;
    }

    /** The vendors' stand-ins come first: a toolkit's own {@code cuda_runtime.h} would clash with the prelude. */
    static List<String> arguments(List<Path> userFolders, List<Path> systemFolders) {
        List<String> arguments = new ArrayList<>(List.of("-I", VENDOR.toString()));
        for (Path folder : userFolders) {
            Collections.addAll(arguments, "-I", folder.toString());
        }
        Collections.addAll(arguments, "-isystem", COMPILER.toString());
        for (Path folder : systemFolders.isEmpty() ? List.of(LIBRARY) : systemFolders) {
            Collections.addAll(arguments, "-isystem", folder.toString());
        }
        if (!systemFolders.isEmpty()) {
            arguments.add("-D__KILN_SYSTEM_HEADERS__");
        }
        Collections.addAll(arguments, "-include", PRELUDE.resolve("prelude.h").toString());
        return arguments;
    }

    /** Returns the folders of the newest libstdc++ and of the C library, or nothing if there is no libstdc++. */
    static List<Path> systemFolders() {
        Path include = Path.of("/usr/include");
        Path library = ToolkitSearch.findIn(include, "c++/*/cmath")
                .map(Path::getParent)
                .orElse(null);
        if (library == null) {
            return List.of();
        }
        String machine = architecture() + "-*";
        List<Path> folders = new ArrayList<>(List.of(library));
        String version = "c++/" + library.getFileName();
        ToolkitSearch.findIn(include, machine + "/" + version, version + "/" + machine)
                .ifPresent(folders::add);
        folders.add(Path.of("/usr/local/include"));
        ToolkitSearch.findIn(include, machine).ifPresent(folders::add);
        folders.add(include);
        return folders;
    }

    static String hostTriple() {
        return architecture() + "-unknown-linux-gnu";
    }

    private static String architecture() {
        return "aarch64".equals(System.getProperty("os.arch")) ? "aarch64" : "x86_64";
    }

    private static void put(Overlay overlay, String folder, String parts) {
        for (String part : parts.split(" ", -1)) {
            overlay.put(PRELUDE.resolve(folder + part + ".h"), resource(folder + part + ".h"));
        }
    }

    private static void link(Overlay overlay, Path folder, String names, String part) {
        for (String name : names.split(" ", -1)) {
            overlay.link(folder.resolve(name), PRELUDE.resolve(part));
        }
    }

    static byte[] resource(String name) {
        try (InputStream in = Headers.class.getResourceAsStream("/dev/kiln/frontend/cpp/" + name)) {
            if (in == null) {
                throw new IOException("it is not in the jar");
            }
            return in.readAllBytes();
        } catch (IOException e) {
            throw new CompileException(
                    "cannot read Kiln's header " + name + ": " + e.getMessage() + ". Install Kiln again", e);
        }
    }
}
