package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.target.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Records the parameter types of each {@code gpu.func} kernel, which lowering flattens into pointers and integers. */
final class Signatures {
    private Signatures() {}

    /** A kernel with a type that Kiln cannot describe gets a warning, and keeps its flat parameters. */
    static void describe(Operation source, Operation lowered, BiConsumer<Operation, String> warn) {
        Map<String, Operation> functions = new HashMap<>();
        lowered.members().forEach(function -> functions.put(function.symbol(), function));
        for (Operation kernel : source.members()) {
            Operation function = functions.get(kernel.symbol());
            if (function != null && kernel.is("gpu.func") && KernelAttributes.isKernel(kernel)) {
                try {
                    describe(kernel.type("function_type").inputs(), function);
                } catch (IllegalArgumentException e) {
                    warn.accept(
                            kernel,
                            "kernel " + kernel.symbol() + " takes each memref as the pointers and integers of its"
                                    + " descriptor, because Kiln " + e.getMessage());
                }
            }
        }
    }

    private static void describe(List<Type> types, Operation function) {
        List<String> described = new ArrayList<>();
        for (Type type : types) {
            described.add(ComplexMemRefs.isOne(type) ? ComplexMemRefs.asPairs(type) : describe(type));
        }
        String signature = String.join(", ", described);
        List<Parameter> parameters = Parameter.parseList(signature);
        for (int i = 0, first = 0;
                i < types.size();
                first += parameters.get(i++).nativeCount()) {
            if (ComplexMemRefs.isOne(types.get(i))) {
                ComplexMemRefs.receivePairs(
                        function, first, types.get(i).shape().size());
            }
        }
        KernelAttributes.setSignature(function, signature);
    }

    private static String describe(Type type) {
        if (type.name().equals("complex")) {
            String part = type.parameters().getFirst();
            return "struct<" + part + ", " + part + ">";
        }
        return type.text();
    }
}
