package dev.kiln.frontend.cpp.source;

import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An installed CUDA toolkit that has the runtime's headers.
 *
 * @param include the folder of {@code cuda_runtime.h}
 * @param otherIncludes the folders of the other toolkits, where a library such as cuBLAS may have been installed
 */
public record CudaToolkit(Path root, Path include, List<Path> otherIncludes) {
    public static final String INSTALL_HEADERS =
            "install the CUDA toolkit, or run: conda install -c conda-forge" + " cuda-cudart-dev cuda-crt cuda-cccl";
    public static final String INSTALL_NVCC =
            "install the CUDA toolkit, or run: conda install -c conda-forge cuda-nvcc";

    /** NVIDIA's and Debian's layout, then conda's. Exact names, since every cache hit pays for the search. */
    private static final List<String> INCLUDES =
            List.of("include", "targets/x86_64-linux/include", "targets/sbsa-linux/include");

    /** Returns the toolkits that have headers, best first. */
    public static List<CudaToolkit> all(CompileOptions options) {
        List<Path> roots = CudaToolkits.SEARCH.roots(options);
        List<CudaToolkit> toolkits = new ArrayList<>();
        for (Path root : roots) {
            for (Path include : includes(root)) {
                if (Files.exists(include.resolve("crt/host_config.h"))
                        && Files.exists(include.resolve("cuda_runtime.h"))) {
                    toolkits.add(new CudaToolkit(root, include, otherIncludes(roots, include)));
                    break;
                }
            }
        }
        return toolkits;
    }

    /** Returns the first toolkit with a whole nvcc. Conda's package of ptxas has one that lacks its code generator. */
    public static Optional<CudaToolkit> withNvcc(List<CudaToolkit> toolkits) {
        for (CudaToolkit toolkit : toolkits) {
            if (ToolkitSearch.findIn(toolkit.root, CudaToolkits.program("nvcc")).isPresent()
                    && (Files.exists(toolkit.include.resolveSibling("nvvm/bin"))
                            || Files.exists(toolkit.root.resolve("lib/nvidia-cuda-toolkit/bin")))) {
                return Optional.of(toolkit);
            }
        }
        return Optional.empty();
    }

    /** Returns text that changes with the choice of toolkits. The cache checks each header that was read. */
    public static String fingerprint(CompileOptions options) {
        List<CudaToolkit> toolkits = all(options);
        if (toolkits.isEmpty()) {
            return "no CUDA headers";
        }
        var text = new StringBuilder().append(toolkits.getFirst().include).append(toolkits.getFirst().otherIncludes);
        Optional<CudaToolkit> compiler = withNvcc(toolkits);
        if (compiler.isPresent()) {
            text.append(Fingerprints.ofFile(compiler.get().nvcc(options)))
                    .append(Fingerprints.ofFile(compiler.get().include.resolveSibling("nvvm/bin/cicc")));
        }
        return text.toString();
    }

    /** Returns the lines for {@code kiln doctor}. */
    public static List<Finding> diagnose(CompileOptions options) {
        List<CudaToolkit> toolkits = all(options);
        String noHeaders = "not found, so C++ cannot use mma.h, CUB, Thrust and the like";
        String noNvcc = "not found, so C++ that clang refuses cannot be compiled";
        return List.of(
                toolkits.isEmpty()
                        ? Finding.missing("CUDA headers", noHeaders, INSTALL_HEADERS)
                        : Finding.found(
                                "CUDA headers", toolkits.getFirst().include.toString()),
                withNvcc(toolkits)
                        .map(toolkit ->
                                Finding.found("nvcc", toolkit.nvcc(options).toString()))
                        .orElse(Finding.missing("nvcc", noNvcc, INSTALL_NVCC)));
    }

    /** Returns nvcc, or the wrapper on {@code PATH} that stands for it. */
    public Path nvcc(CompileOptions options) {
        return CudaToolkits.SEARCH
                .findInToolkit(options, root, CudaToolkits.program("nvcc"))
                .orElse(root.resolve("bin/nvcc"));
    }

    /** Returns the toolkit's own folders. Since CUDA 13, CUB, Thrust and libcu++ have one apart. */
    public List<Path> includeFolders() {
        return List.of(include, include.resolve("cccl"));
    }

    private static List<Path> otherIncludes(List<Path> roots, Path own) {
        List<Path> others = new ArrayList<>();
        for (Path root : roots) {
            others.addAll(includes(root));
        }
        others.remove(own);
        return others;
    }

    private static List<Path> includes(Path root) {
        List<Path> folders = new ArrayList<>();
        for (String name : INCLUDES) {
            if (Files.isDirectory(root.resolve(name))) {
                folders.add(root.resolve(name));
            }
        }
        return folders;
    }
}
