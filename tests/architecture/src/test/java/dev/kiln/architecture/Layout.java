package dev.kiln.architecture;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;

/** The table in docs/architecture.md: each module's root package, and the modules that it may use. */
final class Layout {
    static final String SPI = "dev.kiln.target";
    static final String GPU = "dev.kiln.gpu";
    static final String LLVM = "dev.kiln.llvm";
    static final String COMPILER = "dev.kiln.compiler";
    static final String RUNTIME = "dev.kiln.runtime";
    static final String HOST = "dev.kiln.host";
    static final String CUDA = "dev.kiln.cuda";
    static final String OPENCL = "dev.kiln.opencl";
    static final String PARALLEL = "dev.kiln.parallel";
    static final String TILE = "dev.kiln.tile";
    static final String ENTRY = "dev.kiln";

    private static final String OBJECTS = "dev.kiln.object.common";
    private static final String NVIDIA = "dev.kiln.object.nvidia";
    private static final String AMD = "dev.kiln.object.amd";
    private static final Set<String> PUBLIC_API = Set.of(SPI, GPU, COMPILER, RUNTIME, PARALLEL, TILE, ENTRY);

    static final Set<String> CORE = Set.of(SPI, GPU, LLVM, COMPILER, RUNTIME);
    static final Set<String> PROGRAMS = Set.of("dev.kiln.cli", "dev.kiln.examples");

    static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry(SPI, Set.of()),
            Map.entry(GPU, Set.of()),
            Map.entry(OBJECTS, Set.of(SPI)),
            Map.entry(NVIDIA, Set.of(SPI, OBJECTS)),
            Map.entry(AMD, Set.of(SPI, OBJECTS)),
            Map.entry(LLVM, Set.of(SPI)),
            Map.entry(COMPILER, Set.of(SPI)),
            Map.entry(RUNTIME, Set.of(SPI, GPU)),
            Map.entry(PARALLEL, Set.of(SPI, GPU, RUNTIME)),
            Map.entry(TILE, Set.of(SPI, GPU, RUNTIME, PARALLEL)),
            Map.entry("dev.kiln.natives", Set.of(SPI)),
            Map.entry("dev.kiln.nvptx", Set.of(SPI, LLVM, NVIDIA, GPU, TILE)),
            Map.entry("dev.kiln.rocdl", Set.of(SPI, LLVM, AMD, GPU, TILE)),
            Map.entry(CUDA, Set.of(SPI, RUNTIME, NVIDIA)),
            Map.entry("dev.kiln.hip", Set.of(SPI, RUNTIME, AMD)),
            Map.entry(HOST, Set.of(SPI, LLVM, RUNTIME, OBJECTS)),
            Map.entry(OPENCL, Set.of(SPI, LLVM, RUNTIME)),
            Map.entry("dev.kiln.jvm", Set.of(SPI, GPU, RUNTIME)),
            Map.entry("dev.kiln.frontend.java", Set.of(SPI, GPU)),
            Map.entry("dev.kiln.frontend.mlir", Set.of(SPI)),
            Map.entry("dev.kiln.frontend.cpp", Set.of(SPI, LLVM, NVIDIA)),
            Map.entry(ENTRY, Set.of(SPI, GPU, COMPILER, RUNTIME)),
            Map.entry("dev.kiln.cli", PUBLIC_API),
            Map.entry("dev.kiln.maven", PUBLIC_API),
            Map.entry("dev.kiln.examples", PUBLIC_API),
            Map.entry("dev.kiln.conformance", PUBLIC_API),
            Map.entry("org.example.spirv", Set.of(SPI, LLVM)));

    private Layout() {}

    /** Returns the root package of the module that holds a package, or "" if it is not Kiln's. */
    static String moduleOf(String packageName) {
        return MAY_USE.keySet().stream()
                .filter(root -> packageName.equals(root) || packageName.startsWith(root + "."))
                .max(Comparator.comparingInt(String::length))
                .orElse("");
    }
}
