package dev.kiln.frontend.mlir;

import java.util.ArrayList;
import java.util.List;

/** The passes that take a file to the LLVM dialect. They depend on the target alone, never on what the file holds. */
final class PassPipeline {
    /** After this pass every {@code gpu.launch} has become a kernel, and nothing is lowered yet. */
    static final String OUTLINING = "gpu-kernel-outlining";

    static final String PATTERNS_FILE = "patterns.mlir";

    /** No pass applies these patterns inside a {@code gpu.func}. */
    static final String PATTERNS = """
            module attributes {transform.with_named_sequence} {
              transform.named_sequence @kiln_vectors(%root: !transform.any_op {transform.readonly}) {
                %modules = transform.structured.match ops{["gpu.module"]} in %root : (!transform.any_op) -> !transform.any_op
                transform.apply_patterns to %modules {
                  transform.apply_patterns.vector.lower_multi_reduction
                  transform.apply_patterns.vector.lower_scan
                  transform.apply_patterns.vector.lower_masked_transfers
                } : !transform.any_op
                transform.yield
              }
            }
            """;

    private PassPipeline() {}

    /** Returns the value of {@code --pass-pipeline}. */
    static String of(Vendor vendor, String chip) {
        String kernels = "gpu.module(" + String.join(",", kernelPasses(vendor, chip)) + ")";
        List<String> passes = List.of(
                "gpu-launch-sink-index-computations",
                OUTLINING,
                "transform-preload-library{transform-library-paths=" + PATTERNS_FILE + "}",
                "transform-interpreter{entry-point=kiln_vectors}",
                kernels,
                "builtin.module(" + kernels + ")");
        return "builtin.module(" + String.join(",", passes) + ")";
    }

    private static List<String> kernelPasses(Vendor vendor, String chip) {
        List<String> passes = new ArrayList<>(List.of("convert-linalg-to-loops", "convert-complex-to-standard"));
        if (vendor == Vendor.NVIDIA) {
            passes.add("convert-nvgpu-to-nvvm");
        } else if (!chipset(chip).isEmpty()) {
            passes.add("amdgpu-emulate-atomics{" + chipset(chip) + "}");
            passes.add("convert-arith-to-amdgpu{" + chipset(chip) + "}");
        }
        passes.addAll(List.of(
                "convert-vector-to-scf{full-unroll}",
                "memref-expand",
                "expand-strided-metadata",
                "lower-affine",
                "arith-expand",
                "convert-scf-to-cf",
                "convert-vector-to-llvm"));
        if (vendor == Vendor.AMD) {
            passes.add("convert-gpu-to-rocdl{runtime=HIP " + chipset(chip) + "}");
        } else {
            passes.addAll(List.of("convert-gpu-to-nvvm", "convert-nvvm-to-llvm"));
        }
        passes.addAll(List.of("convert-to-llvm", "reconcile-unrealized-casts"));
        return passes;
    }

    /** MLIR knows no features after the chip's name, and no generic chips. */
    private static String chipset(String chip) {
        String name = chip.split(":", -1)[0];
        return name.matches("gfx\\p{XDigit}+") ? "chipset=" + name : "";
    }
}
