package dev.kiln.frontend.mlir.export;

import dev.kiln.frontend.mlir.syntax.Block;
import dev.kiln.frontend.mlir.syntax.Operation;
import dev.kiln.frontend.mlir.syntax.Type;
import dev.kiln.frontend.mlir.syntax.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a kernel take a memref of complex numbers as one buffer of their parts. Buffers have no complex type, so
 * {@code memref<4xcomplex<f32>>} is passed as {@code memref<4x2xf32>}.
 */
final class ComplexMemRefs {
    /** A descriptor is two pointers, the offset, the sizes and the strides. */
    private static final int FIRST_SIZE = 3;

    private static final Type INDEX = Type.integer(64);

    private ComplexMemRefs() {}

    /** With a layout of its own, a view of the parts could have odd strides, which count no whole numbers. */
    static boolean isOne(Type type) {
        return type.name().equals("memref") && type.element().name().equals("complex") && !type.hasLayout();
    }

    static String asPairs(Type memref) {
        List<String> shape = new ArrayList<>(memref.shape());
        shape.add("2");
        shape.add(memref.element().parameters().getFirst());
        return "memref<" + String.join("x", shape) + ">";
    }

    /** Gives the descriptor that starts at parameter {@code first} one more dimension, and halves its strides. */
    static void receivePairs(Operation function, int first, int rank) {
        Block entry = function.blocks().getFirst();
        List<Value> arguments = entry.arguments();
        String fresh = "%kiln_" + first + "_";
        int strides = first + FIRST_SIZE + rank;
        List<Operation> prologue = new ArrayList<>();
        prologue.add(function.beside(fresh + "one = llvm.mlir.constant(1 : i64) : i64"));
        for (int axis = 0; axis < rank; axis++) {
            var inParts = new Value(fresh + "stride" + axis, INDEX);
            Value inNumbers = arguments.set(strides + axis, inParts);
            prologue.add(function.beside(inNumbers + " = llvm.ashr " + inParts + ", " + fresh + "one : i64"));
        }
        entry.operations().addAll(0, prologue);
        insertParameter(function, strides + rank, new Value(fresh + "stride", INDEX));
        insertParameter(function, strides, new Value(fresh + "size", INDEX));
    }

    private static void insertParameter(Operation function, int index, Value parameter) {
        List<Value> arguments = function.blocks().getFirst().arguments();
        arguments.add(index, parameter);
        function.set("function_type", "!llvm.func<void " + Type.listOf(arguments) + ">");
        if (function.has("arg_attrs")) {
            List<String> attributes = function.array("arg_attrs");
            attributes.add(index, "{}");
            function.setArray("arg_attrs", attributes);
        }
    }
}
