package dev.kiln.frontend.cpp.clang;

import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Overlay;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.llvm.source.ClangFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A CUDA toolkit's real headers, behind the wrappers that make them readable to clang. */
final class ToolkitHeaders implements HeaderSet {
    private static final Path PRELUDE = Overlay.ROOT.resolve("toolkit/prelude.h");

    /** Clang's own headers count as Kiln's: no message names them, and the cache checks clang in their place. */
    private static final Path COMPILER = Overlay.ROOT.resolve("toolkit/clang");

    /** Stand-ins for what the machine may lack. Clang's wrapper includes two headers that it does not need. */
    private static final Path ABSENT = Overlay.ROOT.resolve("toolkit/absent");

    private final List<Path> userFolders;
    private final Set<Path> folders = new LinkedHashSet<>();

    ToolkitHeaders(Request request, CudaToolkit toolkit, Overlay overlay) {
        userFolders = request.module().includeFolders();
        overlay.put(PRELUDE, Headers.resource("toolkit/prelude.h"));
        overlay.put(ABSENT.resolve("texture_fetch_functions.h"), new byte[0]);
        overlay.put(ABSENT.resolve("curand_mtgp32_kernel.h"), new byte[0]);
        overlay.put(ABSENT.resolve("omp.h"), Headers.resource("toolkit/omp.h"));

        overlay.mount(COMPILER, ClangFiles.headers(request.options()));
        List<Path> machine = Headers.systemFolders();
        folders.add(COMPILER.resolve("cuda_wrappers"));
        folders.addAll(toolkit.includeFolders());
        // Debian's toolkit is in /usr/include, which must stay behind the C++ library.
        machine.forEach(folders::remove);
        // The C++ library's headers lead to the compiler's, and those to the C library's.
        machine.stream().filter(folder -> folder.toString().contains("c++")).forEach(folders::add);
        folders.add(COMPILER);
        folders.addAll(machine);
        folders.addAll(toolkit.otherIncludes());
    }

    @Override
    public List<String> arguments() {
        // The version decides which function a launch calls. It is the newest that clang knows.
        List<String> arguments = new ArrayList<>(List.of("-target-sdk-version=12.8", "-U__CUDACC__"));
        arguments.add("-fcuda-allow-variadic-functions");
        for (Path folder : userFolders) {
            Collections.addAll(arguments, "-I", folder.toString());
        }
        for (Path folder : folders) {
            Collections.addAll(arguments, "-isystem", folder.toString());
        }
        Collections.addAll(arguments, "-isystem", ABSENT.toString(), "-include", PRELUDE.toString());
        return arguments;
    }

    @Override
    public List<Path> systemFolders() {
        return List.copyOf(folders);
    }
}
