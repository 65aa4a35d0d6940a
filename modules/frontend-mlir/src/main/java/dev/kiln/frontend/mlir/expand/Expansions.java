package dev.kiln.frontend.mlir.expand;

import dev.kiln.frontend.mlir.syntax.AddedFunctions;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Template;
import java.util.List;
import java.util.Optional;

/** The table of operations that Kiln expands itself. Most become a call of a function that is added to the module. */
public final class Expansions {
    private static final Template TRAP_UNLESS = new Template("""
            func.func private ${name}(%holds: i1) {
              scf.if %holds {} else { llvm.intr.trap }
              return
            }""");

    private final AddedFunctions functions;
    private final Subgroups subgroups;
    private final boolean rocdl;

    private Expansions(AddedFunctions functions, boolean rocdl) {
        this.functions = functions;
        this.rocdl = rocdl;
        subgroups = new Subgroups(functions, rocdl);
    }

    /** Rewrites a {@code gpu.module} for ROCDL or else for NVVM, and returns whether anything changed. */
    public static boolean apply(Operation module, boolean rocdl) {
        var functions = new AddedFunctions(module);
        var expansions = new Expansions(functions, rocdl);
        // MLIR reads the total after its last barrier, while the next round of a loop may already overwrite it.
        boolean changed = module.rewrite(operation -> operation.name().equals("gpu.all_reduce")
                ? List.of(operation, Operation.written("gpu.barrier"))
                : List.of(expansions.expand(operation).orElse(operation)));
        functions.finish();
        return TensorMapParameters.makePointers(module) || changed;
    }

    private Optional<Operation> expand(Operation operation) {
        return switch (operation.name()) {
            case "gpu.subgroup_size" -> rocdl ? Optional.empty() : Optional.of(operation.replacedBy(subgroups.size()));
            case "gpu.subgroup_id" -> call(operation, Optional.of(subgroups.id()));
            case "gpu.num_subgroups" -> call(operation, Optional.of(subgroups.count()));
            case "gpu.subgroup_reduce" -> call(operation, subgroups.reduction(operation));
            case "gpu.shuffle" -> call(operation, subgroups.shuffle(operation));
            case "math.ipowi" -> call(operation, Arithmetic.integerPower(operation));
            case "math.clampf" -> call(operation, Optional.of(Arithmetic.clamp(operation)));
            case "math.isinf" ->
                rocdl ? call(operation, Optional.of(Arithmetic.isInfinite(operation))) : Optional.empty();
            case "complex.bitcast" -> call(operation, Arithmetic.complexBits(operation));
            case "memref.copy" -> call(operation, Memory.stridedCopy(operation));
            case "memref.atomic_rmw" -> call(operation, Memory.atomicLoop(operation));
            // AMD's libraries cannot print the message.
            case "cf.assert" -> rocdl ? call(operation, Optional.of(TRAP_UNLESS)) : Optional.empty();
            default -> Optional.empty();
        };
    }

    private Optional<Operation> call(Operation operation, Optional<Template> function) {
        return function.map(template -> functions.define(operation.name().replace('.', '_'), template))
                .map(name -> AddedFunctions.call("func.call", name, operation.operands(), operation));
    }
}
