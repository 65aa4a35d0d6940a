package dev.kiln.e2e.inputs;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kiln.runtime.Device;
import dev.kiln.runtime.Kernel;
import dev.kiln.target.GpuBinary;
import dev.kiln.target.KernelModule;
import dev.kiln.testing.Inputs;
import dev.kiln.testing.Needs;
import dev.kiln.testing.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** The kernels that run on every device, and those named TILES, which need NVIDIA's tensor maps. */
enum Sample {
    REDUCE("reduce.cu"),
    /** Has code of its own, since that of {@link #REDUCE} holds only the instance that the file launches. */
    REDUCE_INTS("reduce.cu"),
    LANGUAGE("language.cu"),
    STANDARD_LIBRARY("standard.hip"),
    GELU("gelu.mlir"),
    DIALECTS("dialects.mlir"),
    LANES_CPP("lanes.hip"),
    LANES_MLIR("lanes.mlir"),
    TILES_MLIR("tiles.mlir"),
    TILES_CPP("tiles.cu"),
    CLANG_22_SAVED("clang22-block-sum.ll"),
    CLANG_22_NVIDIA_O0("block-sum.cpp"),
    CLANG_22_NVIDIA_O3("block-sum.cpp"),
    CLANG_22_AMD_O0("block-sum.cpp"),
    CLANG_22_AMD_O3("block-sum.cpp");

    static final String INSTANCE_FOR_INTS = "sums::reduce<int32_t,64>";

    private final String file;

    Sample(String file) {
        this.file = file;
    }

    static void needsMlir() {
        Needs.tool("mlir-opt", "mlir-opt-22");
    }

    /** Skips the test if the sample needs a tool that is missing. */
    KernelModule module() {
        String language = file.substring(file.indexOf('.') + 1);
        if (language.equals("mlir")) {
            needsMlir();
        } else if (this == STANDARD_LIBRARY) {
            assumeTrue(Files.isDirectory(Path.of("/usr/include/c++")), "needs libstdc++'s headers, from g++");
        }
        KernelModule module = language.equals("cpp") ? throughClang22() : KernelModule.of(language, file, bytes());
        return this == REDUCE_INTS ? module.withKernel(INSTANCE_FOR_INTS) : module;
    }

    /**
     * Returns where the sample's code for sm_90 is kept, so that a machine with a GPU needs none of the tools. The
     * property {@code kiln.test.prebuilt} names the folder.
     */
    Optional<Path> prebuilt() {
        boolean needsTools = this != CLANG_22_SAVED;
        return Optional.ofNullable(needsTools ? System.getProperty("kiln.test.prebuilt") : null)
                .map(folder -> Path.of(folder, name() + ".kiln"));
    }

    /** Loads a kernel of the prebuilt code, if there is any, and else compiles it. */
    Kernel onGpu(Device device, String name) {
        return prebuilt()
                .filter(Files::exists)
                .map(code -> device.kernel(GpuBinary.read(code), name))
                .orElseGet(() -> device.kernel(module().withKernel(name)));
    }

    private KernelModule throughClang22() {
        Path clang = Needs.tool("clang-22");
        boolean amd = name().contains("AMD");
        try {
            Path source = Files.write(Files.createTempFile("block-sum", ".cpp"), bytes());
            Run run = Run.of(
                    clang,
                    "-x",
                    amd ? "hip" : "cuda",
                    "--offload-arch=" + (amd ? "gfx942" : "sm_90"),
                    "--cuda-feature=+ptx78",
                    "--cuda-device-only",
                    "-nogpuinc",
                    "-nogpulib",
                    "-g",
                    name().endsWith("O0") ? "-O0" : "-O3",
                    "-S",
                    "-emit-llvm",
                    "-o",
                    "-",
                    source);
            Files.delete(source);
            return KernelModule.of("ll", name() + ".ll", run.output());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] bytes() {
        if (this == GELU || this == CLANG_22_SAVED) {
            return Inputs.bytes(file);
        }
        try (InputStream in = Objects.requireNonNull(Sample.class.getResourceAsStream(file), file)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
