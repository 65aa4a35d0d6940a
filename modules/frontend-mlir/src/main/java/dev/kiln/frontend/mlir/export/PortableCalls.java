package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.AddedFunctions;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Replaces the vendors' operations that the gpu and math dialects lower to with calls of functions in portable IR.
 * Any other stays as it is, for the target to provide or to refuse by name.
 */
final class PortableCalls {
    private static final String AMD = "llvm.amdgcn.";
    private static final String NVIDIA = "llvm.nvvm.";

    private PortableCalls() {}

    /** Serves a target that has no dialect of its own, whose kernels were lowered to NVVM. */
    static void replaceAll(Operation module) {
        replace(module, true, name -> !name.startsWith(AMD));
    }

    /**
     * Serves a vendor's own target. The gpu dialect's shuffles name no lanes, so Kiln must work out which take part.
     * For that it needs the shuffles, and the indices that branches depend on, as portable operations.
     *
     * @param ownShuffles whether the source has the vendor's shuffles, which name their lanes and must stay
     */
    static void replaceForShuffles(Operation module, boolean ownShuffles) {
        if (module.all().stream().map(PortableCalls::callee).anyMatch(PortableCalls::isShuffle)) {
            replace(
                    module,
                    false,
                    name -> isShuffle(name)
                            ? !ownShuffles
                            : name.startsWith("llvm.") && !name.startsWith(NVIDIA + "barrier"));
        }
    }

    private static void replace(Operation module, boolean anySubgroupSize, Predicate<String> wanted) {
        var functions = new AddedFunctions(module);
        var definitions = new PortableDefinitions(functions, anySubgroupSize);
        module.rewrite(operation -> {
            String callee = callee(operation);
            Optional<Template> definition = wanted.test(callee) ? definitions.of(callee, operation) : Optional.empty();
            return List.of(definition
                    .map(function -> functions.define(callee.replace('.', '_'), function))
                    .map(name -> AddedFunctions.call("llvm.call", name, operation.operands(), operation))
                    .orElse(operation));
        });
        functions.finish();
    }

    private static boolean isShuffle(String callee) {
        return callee.startsWith(NVIDIA + "shfl.sync.") || callee.equals(AMD + "ds.bpermute");
    }

    /** Returns the function or intrinsic that an operation becomes a call of, or "". */
    private static String callee(Operation operation) {
        return switch (operation.name()) {
            case "llvm.call" -> operation.string("callee");
            case "llvm.call_intrinsic" -> operation.string("intrin");
            case "nvvm.shfl.sync" -> NVIDIA + "shfl.sync." + operation.keyword("kind") + ".";
            case "rocdl.ds_bpermute" -> AMD + "ds.bpermute";
            case "rocdl.wavefrontsize" -> AMD + "wavefrontsize";
            case "rocdl.ballot" -> AMD + "ballot";
            default -> operation.dialect().equals("nvvm") ? "llvm." + operation.name() : "";
        };
    }
}
