package dev.kiln.frontend.mlir.expand;

import dev.kiln.frontend.mlir.syntax.Block;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.frontend.mlir.syntax.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Passes tensor maps to functions as the pointers that they are. The conversion of nvgpu leaves signatures alone, and
 * the conversion of functions does not know the type.
 */
final class TensorMapParameters {
    private static final String SIGNATURE = "function_type";

    private TensorMapParameters() {}

    /** Returns whether any function of the module takes a tensor map. */
    static boolean makePointers(Operation module) {
        boolean found = false;
        for (Operation function : module.members()) {
            if (function.is("gpu.func") || function.is("func.func")) {
                found |= receivePointers(function);
            }
        }
        if (found) {
            List<Operation> calls = module.all("func.call");
            module.rewrite(operation ->
                    operation.is("func.call") ? passPointers(operation, calls.indexOf(operation)) : List.of(operation));
        }
        return found;
    }

    private static boolean receivePointers(Operation function) {
        Type signature = function.type(SIGNATURE);
        List<Type> inputs = signature.inputs();
        if (inputs.stream().noneMatch(TensorMapParameters::isTensorMap)) {
            return false;
        }
        for (int i = 0; i < inputs.size(); i++) {
            if (isTensorMap(inputs.get(i))) {
                inputs.set(i, Type.POINTER);
                if (!function.blocks().isEmpty()) {
                    Block entry = function.blocks().getFirst();
                    var pointer = new Value("%kiln_map" + i, Type.POINTER);
                    entry.operations()
                            .addFirst(function.beside(
                                    cast(pointer, entry.arguments().set(i, pointer))));
                }
            }
        }
        function.set(SIGNATURE, Type.list(inputs) + " -> " + Type.list(signature.results()));
        return true;
    }

    private static List<Operation> passPointers(Operation call, int number) {
        List<Operation> operations = new ArrayList<>();
        for (int i = 0; i < call.operands().size(); i++) {
            if (isTensorMap(call.operand(i).type())) {
                var pointer = new Value("%kiln_call" + number + "_map" + i, Type.POINTER);
                operations.add(call.beside(cast(call.operands().set(i, pointer), pointer)));
            }
        }
        operations.add(call);
        return operations;
    }

    private static String cast(Value from, Value to) {
        return to + " = builtin.unrealized_conversion_cast " + from + " : " + from.type() + " to " + to.type();
    }

    private static boolean isTensorMap(Type type) {
        return type.name().equals("!nvgpu.tensormap.descriptor");
    }
}
