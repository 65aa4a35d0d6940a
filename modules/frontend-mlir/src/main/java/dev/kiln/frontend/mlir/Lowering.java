package dev.kiln.frontend.mlir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.target.Diagnostic;
import dev.kiln.target.tool.ScratchFolder;
import dev.kiln.target.tool.ToolkitSearch;
import java.util.ArrayList;
import java.util.List;

/** What MLIR is asked to do for one target. A target with no dialect of its own is lowered by way of NVVM. */
final class Lowering {
    /** Keeps whole operations out of error messages. */
    static final String BRIEF = "--mlir-print-op-on-diagnostic=false";

    private static final String OUTLINING = "gpu-kernel-outlining";
    private static final String PATTERNS_FILE = "patterns.mlir";

    /** No pass applies these patterns inside a {@code gpu.func}. */
    private static final String VECTOR_PATTERNS = """
            module attributes {transform.with_named_sequence} {
              transform.named_sequence @kiln_vectors(%root: !transform.any_op {transform.readonly}) {
                %modules = transform.structured.match ops{["gpu.module"]} in %root : (!transform.any_op) -> !transform.any_op
                transform.apply_patterns to %modules {
                  transform.apply_patterns.vector.lower_multi_reduction
                  transform.apply_patterns.vector.lower_scan
                } : !transform.any_op
                transform.yield
              }
            }
            """;

    private final MlirSource source;
    private final boolean portable;
    private final boolean rocdl;
    private final String chip;
    private final String input;
    private final boolean exchanges;

    Lowering(MlirSource source, String dialect, String chip) {
        this.source = source;
        rocdl = dialect.equals("rocdl");
        portable = !rocdl && !dialect.equals("nvvm");
        this.chip = chip.split(":", -1)[0];
        input = Expansions.expand(source, rocdl);
        exchanges = input.contains("memref.generic_atomic_rmw");
    }

    String dialect() {
        return rocdl ? "rocdl" : "nvvm";
    }

    String input() {
        return input;
    }

    /** Returns mlir-opt's arguments. The one run also prints the kernels while they have their memref types. */
    List<String> arguments(ScratchFolder folder, String inputFile, String outputFile) {
        List<String> passes = new ArrayList<>(List.of("gpu-launch-sink-index-computations", OUTLINING));
        if (source.mentions("vector.multi_reduction") || source.mentions("vector.scan")) {
            folder.write(PATTERNS_FILE, VECTOR_PATTERNS.getBytes(UTF_8));
            passes.add("transform-preload-library{transform-library-paths=" + PATTERNS_FILE + "}");
            passes.add("transform-interpreter{entry-point=kiln_vectors}");
        }
        // What is left are clusters, vectors and small types. This pass takes a subgroup for 32 lanes.
        if (!rocdl && input.contains("gpu.subgroup_reduce")) {
            passes.add("test-gpu-subgroup-reduce-lowering{expand-to-shuffles}");
        }
        String kernels = "gpu.module(" + String.join(",", kernelPasses()) + ")";
        passes.add(kernels);
        passes.add("builtin.module(" + kernels + ")");
        List<String> arguments = new ArrayList<>(List.of(
                "--pass-pipeline=builtin.module(" + String.join(",", passes) + ")",
                "--mlir-disable-threading",
                "--mlir-print-debuginfo",
                "--mlir-print-local-scope",
                "--mlir-print-ir-after=" + OUTLINING,
                "--mlir-print-ir-tree-dir=stages",
                BRIEF,
                inputFile,
                "-o",
                outputFile));
        if (exchanges) {
            // The input is still verified, and mlir-translate verifies the repaired output.
            arguments.addAll(List.of("--verify-each=false", "--mlir-print-assume-verified"));
        }
        return arguments;
    }

    /** Makes the lowered modules valid. */
    String repair(String lowered) {
        return exchanges ? FloatExchanges.repair(lowered) : lowered;
    }

    /** Returns the module as it was once every {@code gpu.launch} had become a kernel. */
    static String outlined(ScratchFolder folder) {
        var file = ToolkitSearch.findIn(folder.path(), "stages/*/0_" + OUTLINING + ".mlir");
        return file.isEmpty() ? "" : new String(folder.read(file.get().toString()), UTF_8);
    }

    /** The vector pass says this of what it leaves to the GPU conversion, which knows the memory spaces. */
    static boolean isNoise(Diagnostic message) {
        return message.message().startsWith("conversion of memref memory space");
    }

    private List<String> kernelPasses() {
        List<String> passes = new ArrayList<>();
        if (source.mentions("linalg.")) {
            passes.add("convert-linalg-to-loops");
        }
        if (source.mentions("math.clampf")) {
            passes.add("math-expand-ops{ops=clampf}");
        }
        if (source.mentions("nvgpu.")) {
            passes.add("convert-nvgpu-to-nvvm");
        }
        passes.addAll(List.of(
                "convert-vector-to-scf{full-unroll}",
                "memref-expand",
                "expand-strided-metadata",
                "lower-affine",
                "arith-expand",
                "convert-scf-to-cf",
                "convert-vector-to-llvm"));
        if (rocdl) {
            passes.add("convert-gpu-to-rocdl{runtime=HIP" + (chip.matches("gfx\\p{XDigit}+") ? " chipset=" + chip : "")
                    + "}");
        } else {
            passes.addAll(List.of("convert-gpu-to-nvvm", "convert-nvvm-to-llvm"));
        }
        passes.addAll(List.of("convert-to-llvm", "reconcile-unrealized-casts"));
        return passes;
    }

    /** Adapts mlir-translate's output. MLIR defines dynamic shared memory as an empty array, where LLVM declares it. */
    String finish(String ir) {
        String declared = ir.replace(
                " = internal addrspace(3) global [0 x i8] undef", " = external addrspace(3) global [0 x i8]");
        if (rocdl && !source.mentions("flat_work_group_size")) {
            // MLIR gives every kernel this bound, which would refuse larger blocks on one vendor alone.
            declared = declared.replace(" \"amdgpu-flat-work-group-size\"=\"1,256\"", "");
        }
        if (portable) {
            return PortableCalls.replace(declared, true, name -> !name.startsWith("llvm.amdgcn."));
        }
        boolean shuffles = declared.contains(rocdl ? "@llvm.amdgcn.ds.bpermute" : "@llvm.nvvm.shfl.sync.");
        return shuffles ? PortableCalls.replace(declared, false, this::servesShuffles) : declared;
    }

    /**
     * The gpu dialect's shuffles name no lanes, so Kiln must work them out, and needs to know which indices are the
     * same for all. A file that has the vendor's own shuffles has chosen its lanes.
     */
    private boolean servesShuffles(String intrinsic) {
        if (intrinsic.contains(".shfl.") || intrinsic.contains(".bpermute")) {
            return !source.mentions("nvvm.shfl") && !source.mentions("rocdl.ds_bpermute");
        }
        return intrinsic.startsWith(rocdl ? "llvm.amdgcn." : "llvm.nvvm.") && !intrinsic.contains("barrier");
    }
}
