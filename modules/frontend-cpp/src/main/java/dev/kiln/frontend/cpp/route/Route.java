package dev.kiln.frontend.cpp.route;

import dev.kiln.frontend.cpp.clang.ClangRoute;
import dev.kiln.frontend.cpp.nvcc.Nvcc;
import dev.kiln.frontend.cpp.source.CudaToolkit;
import dev.kiln.frontend.cpp.source.Request;
import dev.kiln.target.Format;
import dev.kiln.target.TargetAttribute;
import dev.kiln.target.spi.Translation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The ways to compile C++, in the order in which they are tried. */
enum Route {
    /** Clang with Kiln's own headers: quick, and for every target. */
    BUILTIN,
    /** Clang with a CUDA toolkit's headers. */
    TOOLKIT,
    /** NVIDIA's compiler. */
    NVCC;

    boolean suits(Request request) {
        return this == BUILTIN || request.suitsToolkit();
    }

    /** Returns the standards to try if the user names none. Code for a toolkit was written for nvcc's default. */
    List<Integer> standards() {
        return this == BUILTIN ? List.of(20, 17) : List.of(17, 20);
    }

    /** Returns why the route cannot be taken, with the remedy. */
    Optional<String> obstacle(Request request) {
        if (this == BUILTIN) {
            return Optional.empty();
        }
        if (!suits(request)) {
            return Optional.of("it serves only .cu files on NVIDIA targets");
        }
        List<CudaToolkit> toolkits = CudaToolkit.all(request.options());
        if (this == TOOLKIT && toolkits.isEmpty()) {
            return Optional.of("no CUDA headers were found. To get them, " + CudaToolkit.INSTALL_HEADERS);
        }
        if (this == TOOLKIT && !ClangRoute.hasStandardLibrary()) {
            return Optional.of("CUDA's headers need libstdc++'s. To get them, run: apt install g++");
        }
        if (this == NVCC && CudaToolkit.withNvcc(toolkits).isEmpty()) {
            return Optional.of("nvcc was not found. To get it, " + CudaToolkit.INSTALL_NVCC);
        }
        if (this == NVCC && request.options().format() == Format.OFFLOAD) {
            return Optional.of("nvcc gives no LLVM bitcode. Ask for ptx, cubin or fatbin");
        }
        if (this == NVCC && linksLibraries(request)) {
            return Optional.of("nvcc cannot link libraries of LLVM IR");
        }
        return Optional.empty();
    }

    private static boolean linksLibraries(Request request) {
        return !request.options().libraries().isEmpty()
                || !request.attribute().values(TargetAttribute.LINK).isEmpty();
    }

    Translation translate(Request request, int standard) {
        return switch (this) {
            case BUILTIN -> ClangRoute.withBuiltinHeaders(request, standard);
            case TOOLKIT ->
                ClangRoute.withToolkitHeaders(
                        request, standard, CudaToolkit.all(request.options()).getFirst());
            case NVCC ->
                Nvcc.translate(
                        request,
                        standard,
                        CudaToolkit.withNvcc(CudaToolkit.all(request.options())).orElseThrow());
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
