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

/** The include path: Kiln's prelude, its stand-ins for the usual headers, and the machine's own C++ library. */
final class Headers {
    private static final Path PRELUDE = Overlay.ROOT.resolve("prelude");
    private static final Path VENDOR = Overlay.ROOT.resolve("vendor");
    private static final Path COMPILER = Overlay.ROOT.resolve("compiler");
    private static final Path LIBRARY = Overlay.ROOT.resolve("library");

    private static final String PARTS =
            "prelude compiler vectors threads atomics functions intrinsics libc assertion runtime half bfloat groups"
                    + " constants";
    private static final String VENDOR_HEADERS = "cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h"
            + " device_functions.h vector_types.h vector_functions.h hip/hip_runtime.h hip/hip_runtime_api.h"
            + " hip/hip_vector_types.h math_functions.h driver_types.h device_atomic_functions.h";
    private static final String LIBRARY_HEADERS = "stdint.h math.h stdio.h stdlib.h string.h limits.h"
            + " cstdint cmath cstdio cstdlib cstring climits cfloat cstddef";

    private Headers() {}

    /** The prelude declares everything, so most stand-ins are empty. */
    static void addTo(Overlay overlay) {
        for (String part : PARTS.split(" ", -1)) {
            overlay.put(PRELUDE.resolve(part + ".h"), resource(part + ".h"));
        }
        Path empty = PRELUDE.resolve("empty.h");
        overlay.put(empty, "\n".getBytes(UTF_8));
        link(overlay, VENDOR, VENDOR_HEADERS, empty);
        link(overlay, VENDOR, "cuda_fp16.h hip/hip_fp16.h", PRELUDE.resolve("half.h"));
        link(overlay, VENDOR, "cuda_bf16.h hip/hip_bf16.h", PRELUDE.resolve("bfloat.h"));
        link(overlay, VENDOR, "cooperative_groups.h hip/hip_cooperative_groups.h", PRELUDE.resolve("groups.h"));
        link(overlay, VENDOR, "cooperative_groups/reduce.h", PRELUDE.resolve("groups.h"));
        link(overlay, VENDOR, "math_constants.h", PRELUDE.resolve("constants.h"));
        link(overlay, COMPILER, "stddef.h stdarg.h stdbool.h stdalign.h float.h", empty);
        link(overlay, LIBRARY, LIBRARY_HEADERS, empty);
        link(overlay, LIBRARY, "assert.h cassert", PRELUDE.resolve("assertion.h"));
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

    private static void link(Overlay overlay, Path folder, String names, Path file) {
        for (String name : names.split(" ", -1)) {
            overlay.link(folder.resolve(name), file);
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
