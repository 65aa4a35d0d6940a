package dev.kiln.testing;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Skips a test, with the reason, when the machine lacks something. CI accepts only the skip for a GPU. */
public final class Needs {
    private Needs() {}

    /** Returns the first of these programs that is on {@code PATH}. */
    public static Path tool(String... names) {
        for (String name : names) {
            for (String folder : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
                Path candidate = Path.of(folder, name);
                if (!folder.isEmpty() && Files.isExecutable(candidate)) {
                    return candidate;
                }
            }
        }
        return abort("needs " + String.join(" or ", names) + " on PATH; .ci/run installs it");
    }

    /** Returns the folder that an environment variable names. */
    public static Path folder(String variable, String contents) {
        String value = System.getenv().getOrDefault(variable, "");
        assumeTrue(
                !value.isEmpty() && Files.isDirectory(Path.of(value)),
                "needs " + variable + " to name " + contents + "; .ci/run installs it");
        return Path.of(value);
    }

    /** Returns a CUDA toolkit with ptxas, fatbinary, libdevice, nvJitLink and nvFatbin. */
    public static Path cudaToolkit() {
        return folder("KILN_TEST_CUDA", "a CUDA toolkit");
    }

    /** Returns CUDA 12.9, with the same parts as {@link #cudaToolkit}. */
    public static Path cuda12Toolkit() {
        return folder("KILN_TEST_CUDA_12", "a CUDA 12.9 toolkit");
    }

    /** Returns a ROCm 6 prefix with the device libraries and HIP. */
    public static Path rocmToolkit() {
        return folder("KILN_TEST_ROCM", "a ROCm installation");
    }

    public static void gpu(boolean present) {
        assumeTrue(present, "needs a GPU");
    }
}
