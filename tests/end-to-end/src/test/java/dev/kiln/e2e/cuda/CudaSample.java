package dev.kiln.e2e.cuda;

import dev.kiln.Kiln;
import dev.kiln.target.CompileOptions;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.target.TargetAttribute;
import dev.kiln.testing.Needs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Kernels that need more than Kiln's own headers, and the route that each must find by itself. */
enum CudaSample {
    WMMA("wmma.cu", "toolkit"),
    SCAN("scan.cu", "toolkit"),
    LIBRARIES("libraries.cu", "toolkit"),
    BARRIER("barrier.cu", "nvcc");

    final String route;
    private final String file;

    CudaSample(String file, String route) {
        this.file = file;
        this.route = route;
    }

    /** Compiles for sm_90 by a route, or {@code auto}. */
    GpuBinary compile(String forcedRoute) {
        try (InputStream in = Objects.requireNonNull(CudaSample.class.getResourceAsStream(file), file)) {
            return Kiln.compiler()
                    .compile(
                            KernelModule.of("cu", file, in.readAllBytes()).withRoute(forcedRoute),
                            TargetAttribute.parse("sm_90"),
                            CompileOptions.defaults().withToolkit(Needs.cudaToolkit()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns where the code is kept for a machine with a GPU and no clang, if {@code kiln.test.prebuilt} is set. */
    Optional<Path> prebuilt(String forcedRoute) {
        return Optional.ofNullable(System.getProperty("kiln.test.prebuilt"))
                .map(folder -> Path.of(folder, name() + "-" + forcedRoute + ".kiln"));
    }
}
