package dev.kiln.object.nvidia;

import dev.kiln.target.tool.Platform;
import dev.kiln.target.tool.ToolkitSearch;
import java.util.List;

/** Where CUDA toolkits are, and where each keeps its parts: NVIDIA's layout, conda's and Debian's. */
public final class CudaToolkits {
    /** The search of this process's environment. */
    public static final ToolkitSearch SEARCH = ToolkitSearch.of(
            List.of("ptxas", "nvcc"),
            List.of("CUDA_ROOT", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"),
            List.of("/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", "/usr/lib/cuda"));

    /** The key of a target attribute that holds arguments for ptxas, as MLIR spells it. */
    public static final String PTXAS_OPTIONS = "ptxas-cmd-options";

    private static final List<String> LIBRARY_FOLDERS =
            List.of("lib64", "lib", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib", "lib/x86_64-linux-gnu");

    private CudaToolkits() {}

    /** Returns the paths of a program within a toolkit, for {@link ToolkitSearch#find}. */
    public static String[] program(String name) {
        return new String[] {"bin/" + Platform.executable(name)};
    }

    /** Returns the paths of a shared library, such as "nvJitLink", with these major versions, best first. */
    public static String[] library(String name, int... majors) {
        if (Platform.isWindows()) {
            return new String[] {"bin/x64/" + name + "*.dll", "bin/" + name + "*.dll", "Library/bin/" + name + "*.dll"};
        }
        // Exact names, since listing a large folder on each compile would cost more than a cache hit does.
        String[] paths = new String[LIBRARY_FOLDERS.size() * majors.length];
        int next = 0;
        for (int major : majors) {
            for (String folder : LIBRARY_FOLDERS) {
                paths[next++] = folder + "/lib" + name + ".so." + major;
            }
        }
        return paths;
    }

    /** Returns the paths of NVIDIA's math library within a toolkit. */
    public static String[] libdevice() {
        return new String[] {
            "nvvm/libdevice/libdevice.10.bc",
            "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc",
            "Library/nvvm/libdevice/libdevice.10.bc"
        };
    }
}
