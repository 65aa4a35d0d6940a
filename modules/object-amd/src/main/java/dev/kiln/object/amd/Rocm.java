package dev.kiln.object.amd;

import dev.kiln.target.tool.ToolkitSearch;
import java.util.List;

/** Where ROCm is installed. The target and the runtime search the same places in the same order. */
public final class Rocm {
    /** Finds ROCm prefixes. Distributions install it in {@code /usr}. */
    public static final ToolkitSearch SEARCH = ToolkitSearch.of(
            List.of("hipcc", "hipconfig", "rocminfo"),
            List.of("ROCM_PATH", "ROCM_ROOT", "ROCM_HOME", "HIP_PATH", "CONDA_PREFIX"),
            List.of("/opt/rocm", "/opt/rocm-*", "/usr"));

    private Rocm() {}
}
