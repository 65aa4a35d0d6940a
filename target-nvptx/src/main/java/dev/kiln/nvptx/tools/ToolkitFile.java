package dev.kiln.nvptx.tools;

import dev.kiln.object.nvidia.CudaToolkits;
import dev.kiln.target.CompileException;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.Finding;
import dev.kiln.target.tool.Fingerprints;
import dev.kiln.target.tool.ToolkitSearch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A file of the CUDA toolkit: how it is found, and how to get it. */
public final class ToolkitFile {
    /** NVIDIA's math library, as LLVM bitcode. */
    public static final ToolkitFile LIBDEVICE =
            new ToolkitFile("libdevice", "cuda-nvvm-tools", CudaToolkits.libdevice());

    static final ToolkitFile PTXAS = new ToolkitFile("ptxas", "cuda-nvcc-tools", CudaToolkits.program("ptxas"));
    static final ToolkitFile FATBINARY =
            new ToolkitFile("fatbinary", "cuda-nvcc-tools", CudaToolkits.program("fatbinary"));
    static final ToolkitFile NVJITLINK =
            new ToolkitFile("nvJitLink", "libnvjitlink", CudaToolkits.library("nvJitLink", 13, 12));
    static final ToolkitFile NVFATBIN =
            new ToolkitFile("nvFatbin", "libnvfatbin", CudaToolkits.library("nvfatbin", 13, 12));

    /** A toolkit file, and the path at which it was found. */
    record Located(ToolkitFile part, Path file) {}

    private final String name;
    private final String condaPackage;
    private final String[] paths;

    private ToolkitFile(String name, String condaPackage, String[] paths) {
        this.name = name;
        this.condaPackage = condaPackage;
        this.paths = paths;
    }

    /** Returns the file in the best toolkit that has it. */
    public Optional<Path> find(CompileOptions options) {
        return CudaToolkits.SEARCH.find(options, paths);
    }

    /**
     * Returns the file in the best toolkit that has it.
     *
     * @param need why it is needed, as a sentence with no full stop
     * @throws CompileException with the places searched and the package to install
     */
    public Path require(CompileOptions options, String need) {
        Optional<Path> file = find(options);
        if (file.isEmpty()) {
            throw new CompileException(need + ", but " + name + " was not found. " + advice(options));
        }
        return file.get();
    }

    /** Returns text that changes with the file that would be used. */
    public String fingerprint(CompileOptions options) {
        Optional<Path> file = find(options);
        return file.isEmpty() ? "no " + name : Fingerprints.ofFile(file.get());
    }

    /** Returns the line for {@code kiln doctor}, with what the part's absence costs. */
    public Finding locate(CompileOptions options, String cost) {
        Optional<Path> file = find(options);
        return file.isPresent()
                ? Finding.found(name, file.get().toString())
                : Finding.missing(name, "not found, so " + cost, install());
    }

    Optional<Path> findIn(Path toolkit) {
        return ToolkitSearch.findIn(toolkit, paths);
    }

    /** Takes the first toolkit that has a library or the equivalent program, and returns what it has, library first. */
    static List<Located> inFirstToolkit(CompileOptions options, ToolkitFile library, ToolkitFile program) {
        for (Path toolkit : CudaToolkits.SEARCH.roots(options)) {
            Path first = library.findIn(toolkit).orElse(null);
            Path second = CudaToolkits.SEARCH
                    .findInToolkit(options, toolkit, program.paths)
                    .orElse(null);
            if (first != null && second != null) {
                return List.of(new Located(library, first), new Located(program, second));
            } else if (first != null) {
                return List.of(new Located(library, first));
            } else if (second != null) {
                return List.of(new Located(program, second));
            }
        }
        return List.of();
    }

    String advice(CompileOptions options) {
        return "Searched: " + CudaToolkits.SEARCH.describe(options) + ". To get it, " + install()
                + ", or name a toolkit with --toolkit";
    }

    String install() {
        return "install the CUDA toolkit, or run: conda install -c conda-forge " + condaPackage;
    }

    @Override
    public String toString() {
        return name;
    }
}
